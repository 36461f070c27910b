"""Search for violations that no pin knows, and save each as a small scenario."""

import secrets
from argparse import ArgumentParser, Namespace

from harness.cli.front import add_options, run_pytest
from harness.options import ORACLE, TARGET


def add_arguments(parser: ArgumentParser) -> None:
    add_options(parser, (*TARGET, *ORACLE, "report", "seconds", "seed"))
    parser.set_defaults(seconds=60, seed=secrets.randbelow(10**6))


def run(options: Namespace) -> int:
    return run_pytest(options, tests="test_properties.py::test_explore")
