name: a0-conformance
description: Test what a checkout of Agent Zero does to its memory when the embedding model changes

inputs:
  image:
    description: The image that supplies Agent Zero's interpreter and libraries
    default: agent0ai/agent-zero:latest
  checkout:
    description: The code to run in place of the image's own; empty to test the image as it is
    default: .
  pin:
    description: A pin file of your own, from which any change fails; empty for the closest shipped pin
    default: ""
  arguments:
    description: More arguments for `a0-conformance run`, such as `-k damage`
    default: ""
  artifact:
    description: The name of the artifact with result.json and junit.xml; empty for none
    default: a0-conformance
  free-disk-space:
    description: On a GitHub-hosted runner short of disk, remove Haskell, .NET, Swift and Android
    default: "true"

outputs:
  status:
    description: 0 as expected, 1 a finding, 2 could not tell
    value: ${{ steps.run.outputs.status }}
  report:
    description: The folder with result.json and junit.xml
    value: ${{ steps.run.outputs.report }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.12"
        update-environment: false

    # -I: the working folder is the code under test, and none of it may be imported outside the container.
    - name: Install a0-conformance
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv --clear "$RUNNER_TEMP/a0-conformance"
        "$RUNNER_TEMP/a0-conformance/bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"

    - id: run
      name: Run the suites
      shell: bash
      env:
        INPUT_IMAGE: ${{ inputs.image }}
        INPUT_CHECKOUT: ${{ inputs.checkout }}
        INPUT_PIN: ${{ inputs.pin }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_FREE_DISK_SPACE: ${{ inputs.free-disk-space }}
      run: exec "$RUNNER_TEMP/a0-conformance/bin/python" -I -m harness.action

    - name: Keep the report
      if: ${{ !cancelled() && inputs.artifact != '' && steps.run.outputs.report != '' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.run.outputs.report }}
        overwrite: true
