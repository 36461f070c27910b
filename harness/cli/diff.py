"""Say what got better or worse between two releases, pins or results."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="A", help="a shipped tag, a pin, a result.json or its folder")
    parser.add_argument("new", metavar="B", help="the same; exit status 1 if it is worse than A in any way")


def run(options: Namespace) -> int:
    from harness.reports.changes import Changes
    from harness.reports.runs import load_runs

    changes = Changes(*load_runs([options.old, options.new]))
    print(changes.as_text(), end="")
    return changes.exit_status
