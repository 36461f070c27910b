"""`python -m harness.cli` is the command too."""

from harness.cli.main import main

raise SystemExit(main())
