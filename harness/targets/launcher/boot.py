"""The launcher's entry point: `python boot.py ROLE [ARGUMENT...]`, where ROLE is a module with a `main`."""

import importlib
import importlib.util
import os
import sys

# A name of its own keeps this package, and what lies beside it, from shadowing the target's modules.
PACKAGE = "a0_launcher"
OLDEST_PYTHON = (3, 11)

if __name__ == "__main__":
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("The launcher needs Python 3.11 or newer, and this is " + sys.version.split()[0])
    folder = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != folder]
    spec = importlib.util.spec_from_file_location(PACKAGE, os.path.join(folder, "__init__.py"))
    assert spec is not None
    sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    importlib.import_module(PACKAGE + "." + sys.argv[1]).main(*sys.argv[2:])
