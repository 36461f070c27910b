"""Run the suites on a target."""

from argparse import ArgumentParser, Namespace

from harness.cli.front import add_options, run_pytest
from harness.options import ORACLE, TARGET


def add_arguments(parser: ArgumentParser) -> None:
    add_options(parser, (*TARGET, *ORACLE, "report", "examples", "seed", "stress"))


def run(options: Namespace) -> int:
    return run_pytest(options)
