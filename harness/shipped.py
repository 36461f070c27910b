"""Where the shipped suites are. The harness reads their data, and never imports them."""

from pathlib import Path

SUITES = Path(__file__).resolve().parent.parent / "suites"
SCENARIOS = SUITES / "scenarios"
PINS = SUITES / "pins"
