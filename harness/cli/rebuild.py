"""Re-embed your memory stores into a new folder, leaving the originals as they are."""

import argparse
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from harness.errors import BadInput, CannotTell
from harness.repair.options import add_shared_arguments, chosen_model
from harness.repair.terminal import printable

if TYPE_CHECKING:
    from harness.repair.rebuilding import Job, Rebuilt
    from harness.repair.settings import Model
    from harness.repair.sources import Source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared_arguments(parser, model_required=True)
    parser.add_argument(
        "--output", type=Path, required=True, metavar="DIR", help="a new folder, outside PATH"
    )


def run(options: argparse.Namespace) -> int:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from harness.reference.embedder import EmbeddingFailed
    from harness.repair.providers import NOT_UNIT, connect
    from harness.repair.rebuilding import rebuild
    from harness.repair.sources import open_source
    from harness.repair.workspace import Workspace

    model = chosen_model(options)
    console = Console(stderr=True)

    def tell(message: str) -> None:
        console.out(printable(message), highlight=False)

    try:
        workspace = Workspace(options.path, options.output)
        with open_source(options.path) as source:
            jobs, troubles = _prepare(source)
            with (
                connect(model, options.api_base, tell) as provider,
                Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console) as progress,
            ):
                task = progress.add_task("Embedding", total=sum(len(job.memories) for job in jobs))
                results = rebuild(
                    jobs, model, provider, workspace, lambda count: progress.advance(task, count)
                )
    except (EmbeddingFailed, OSError, KeyboardInterrupt) as failure:
        cause = printable(str(failure)).rstrip(".") or "Interrupted"
        raise CannotTell(
            f"{cause}. No output was made; the same command resumes where this stopped"
        ) from failure
    if not provider.gives_unit_vectors:
        troubles.append(f"Searches will miss memories or return unrelated ones: {NOT_UNIT}. Choose another.")
    for line in (*_account(results), *troubles, "", *_next_steps(options.path, workspace.output, model)):
        print(printable(line))
    return int(bool(troubles) or any(result.refused for result in results))


def _prepare(source: "Source") -> tuple[list["Job"], list[str]]:
    """Every store is read before anything is paid for."""
    from harness.repair.rebuilding import prepare
    from harness.store.files import DamagedFile, RefusedFile

    jobs, skipped = [], []
    for store in source.stores:
        try:
            jobs.append(prepare(store))
        except DamagedFile as damage:
            skipped.append(f"{store.name}: not rebuilt, as {damage}; restore it from a backup")
        except RefusedFile as refusal:
            raise BadInput(printable(f"{store.name}: {refusal}")) from refusal
    if not jobs:
        raise BadInput(printable(". ".join(skipped)))
    return jobs, skipped


def _account(results: Sequence["Rebuilt"]) -> Iterator[str]:
    from harness.repair.diagnosis import memories_in_words

    for result in results:
        yield (
            f"{result.job.store.name}: rebuilt {memories_in_words(len(result.job.memories))} at width "
            f"{result.width}; every id is kept, and {result.recalled} sampled texts recall their memory"
        )
        for id in result.shortened:
            yield f"  {id}: too long for the model; it is kept whole and found by its beginning"
        for id, reason in result.refused.items():
            yield f"  {id}: kept, but no search will find it until you edit it. {reason}"


def _next_steps(source: Path, output: Path, model: "Model") -> Iterator[str]:
    place = shlex.quote(str(source.resolve())) if source.is_dir() else "AGENT_ZERO_FOLDER"
    kwargs = "".join(f", {name}={value}" for name, value in model.kwargs.items())
    yield "To put the result in place:"
    yield f"  1. Unless it is set already, save {model}{kwargs} as Agent Zero's embedding model."
    yield "  2. Stop Agent Zero, without opening a chat or the memory dashboard first."
    yield "  3. Keep a backup, then copy the stores. That drops any memory that the input did not hold."
    yield f"       cp -R {shlex.quote(f'{output}/.')} {place}"
    yield "  4. In Agent Zero's folder, delete the cache, which may hold stale vectors for this model."
    yield "       rm -rf tmp/memory/embeddings memory/embeddings"
    yield "  5. Run `a0-conformance inspect` on that folder, then start Agent Zero."
