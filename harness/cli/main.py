"""The entry point. Command modules import heavy libraries inside `run`, so that `--help` answers at once."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from harness.errors import CannotTell

COMMANDS = ("run", "replay", "explore", "pin", "diff", "matrix", "bisect", "inspect", "rebuild")


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(
        prog="a0-conformance",
        description="Shows what Agent Zero does to its memory when the embedding model changes.",
        epilog="Exit status: 0 as expected, 1 a finding, 2 could not tell.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"harness.cli.{name}")
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    options, others = parser.parse_known_args(arguments)
    if others and "pytest_arguments" not in options:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    options.pytest_arguments = others
    try:
        return int(options.run(options))
    except CannotTell as error:
        print(f"a0-conformance: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("a0-conformance: interrupted", file=sys.stderr)
        return 2
