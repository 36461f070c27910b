"""Name the commit of Agent Zero that changed a scenario's outcome."""

import os
import shutil
import signal
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness import shipped
from harness.errors import BadInput, CannotTell


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("scenario", metavar="SCENARIO", help="a file, an id or an upstream number")
    parser.add_argument("--repo", type=Path, required=True, metavar="DIR", help="a clone; it is only read")
    parser.add_argument("--old", required=True, metavar="REV", help="a revision before the change")
    parser.add_argument("--new", required=True, metavar="REV", help="a revision after it")
    parser.add_argument(
        "--python", type=Path, required=True, metavar="EXE", help="an interpreter that can run both"
    )


def run(options: Namespace) -> int:
    from harness.bisecting.search import search
    from harness.reports.sentences import printable
    from harness.scenario import files

    entries = files.find(options.scenario, files.load_folder(shipped.SCENARIOS))
    if len(entries) > 1:
        ids = ", ".join(entry.id for entry in entries)
        raise BadInput(f"{options.scenario} stands for {len(entries)} scenarios, and bisect takes one: {ids}")
    python = shutil.which(options.python.expanduser()) or shutil.which(options.python.absolute())
    if python is None:
        raise BadInput(f"--python {options.python}: no such executable file")
    # The runs start in another folder, so paths are made absolute.
    entry = entries[0]
    scenario = entry.id if entry.replay_as == entry.id else os.path.abspath(entry.replay_as)
    replay = [sys.executable, "-m", "harness.cli", "replay", scenario, "--strict"]
    replay.append(f"--python={os.path.abspath(python)}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        print(printable(search(options.repo.expanduser(), options.old, options.new, replay)))
    except CannotTell as error:
        # It may quote commit subjects and a console.
        raise CannotTell(printable(str(error))) from None
    return 0
