"""Record what real Agent Zero does, for later runs to be compared with."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.cli.front import add_options, run_pytest
from harness.options import TARGET


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--output", type=Path, required=True, metavar="FILE", help="the pin to write")
    add_options(parser, (*TARGET, "report"))


def run(options: Namespace) -> int:
    return run_pytest(options, f"--record={options.output}")
