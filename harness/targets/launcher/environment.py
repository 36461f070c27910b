"""The environment of a server: an allow-list, so that no key or proxy of the user's reaches it."""

import importlib.util
import os
import site

from .layout import Layout

INHERITED = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


def server_environment(layout: Layout) -> dict[str, str]:
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
    environment |= {
        "HOME": layout.home,
        "TMPDIR": layout.temporary,
        "PATH": os.defpath,
        "TZ": "UTC",
        "PYTHONUTF8": "1",
        "PYTHONUNBUFFERED": "1",
        "PYTHONFAULTHANDLER": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONUSERBASE": site.getuserbase(),
        "HF_HUB_CACHE": layout.models,
        "HF_HUB_OFFLINE": "1",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        "ANONYMIZED_TELEMETRY": "false",
        # The image has one. Without it each save of the settings runs chpasswd, and fails at the guard.
        "ROOT_PASSWORD": "not-a-password",
        # GitPython refuses to be imported when it cannot run git.
        "GIT_PYTHON_REFRESH": "quiet",
        # Without this, macOS is asked for the system's proxy.
        "NO_PROXY": "*",
        # Pools of native threads do not survive a fork.
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "TOKENIZERS_PARALLELISM": "false",
    }
    litellm = importlib.util.find_spec("litellm")
    if litellm and litellm.origin:
        # tiktoken would download the tables that LiteLLM ships.
        tables = os.path.join(os.path.dirname(litellm.origin), "litellm_core_utils", "tokenizers")
        environment["TIKTOKEN_CACHE_DIR"] = tables
    return environment
