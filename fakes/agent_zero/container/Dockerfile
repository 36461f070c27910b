# The base needs Python 3.11 or newer, with pip. If it has the requirements too, the build needs no network.
ARG BASE
FROM $BASE
LABEL a0-conformance=image
COPY requirements.txt /opt/
RUN python3 -m venv --system-site-packages --without-pip /opt/venv-a0 \
 && /opt/venv-a0/bin/python -m pip install --no-cache-dir --disable-pip-version-check -r /opt/requirements.txt \
 && echo /opt/fake > "$(echo /opt/venv-a0/lib/python3*/site-packages)/fake.pth"
COPY root/ /
RUN /opt/venv-a0/bin/python -m compileall -q /opt/fake
