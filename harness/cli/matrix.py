"""Write one HTML page of every scenario on every release."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.errors import BadInput


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "runs", nargs="*", metavar="PIN-OR-RESULT", help="tags, files or report folders (the shipped pins)"
    )
    parser.add_argument("--output", type=Path, required=True, metavar="FILE.html", help="the page to write")


def run(options: Namespace) -> int:
    from harness.reports.matrix import Matrix
    from harness.reports.runs import load_runs, shipped_tags
    from harness.reports.sentences import printable

    output: Path = options.output
    # `--output pins/*.json` would otherwise write over the first pin.
    if output.suffix.lower() not in (".html", ".htm"):
        raise BadInput(f"--output {output}: the page's name must end in .html")
    matrix = Matrix(load_runs(list(dict.fromkeys(options.runs)) or shipped_tags()))
    page = matrix.as_html()
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(page, "utf-8", newline="\n")
    except OSError as error:
        raise BadInput(f"cannot write {output}: {error.strerror}") from None
    for turn in (*matrix.losses, *matrix.saves):
        print(printable(f"{turn.headline} {turn.detail}".strip()))
    print(f"Wrote {output}.")
    return 0
