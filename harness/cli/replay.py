"""Run one scenario, or an upstream report, and tell it step by step."""

from argparse import ArgumentParser, Namespace

from harness import shipped
from harness.cli.front import add_options, run_pytest
from harness.errors import BadInput
from harness.options import ORACLE, TARGET


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("scenario", nargs="?", metavar="SCENARIO", help="a file, an id or an upstream number")
    parser.add_argument("--list", action="store_true", help="list the shipped scenarios and upstream reports")
    add_options(parser, (*TARGET, *ORACLE, "report", "store", "keep"))


def run(options: Namespace) -> int:
    if options.list:
        from harness.reports.catalogue import catalogue
        from harness.reports.terminal import as_text
        from harness.scenario.files import load_folder

        print(as_text(catalogue(load_folder(shipped.SCENARIOS))), end="")
        return 0
    if options.scenario is None:
        raise BadInput("give a scenario to replay, or --list")
    return run_pytest(options, f"--scenario={options.scenario}", tests="test_scenarios.py")
