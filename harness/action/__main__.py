"""`python -m harness.action` is the step of action.yml that runs the suites."""

import os

from harness.action.step import main

raise SystemExit(main(os.environ))
