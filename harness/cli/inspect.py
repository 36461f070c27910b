"""Say what state your memory stores are in, and what Agent Zero will do with them at its next start."""

import argparse
import json
import math
import sys
from contextlib import ExitStack
from functools import cache
from typing import TYPE_CHECKING

from harness.errors import BadInput, CannotTell
from harness.repair.options import add_shared_arguments, chosen_model
from harness.repair.terminal import printable

if TYPE_CHECKING:
    from harness.repair.providers import Provider
    from harness.repair.settings import Model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared_arguments(parser, model_required=False)
    parser.add_argument(
        "--price", type=float, metavar="USD", help="the new model's price for a million tokens"
    )
    parser.add_argument(
        "--probe", action="store_true", help="check stored vectors against the model; --api-base implies this"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(options: argparse.Namespace) -> int:
    from harness.reference.embedder import EmbeddingFailed
    from harness.repair.providers import connect
    from harness.repair.sources import open_source
    from harness.repair.survey import Survey, examine

    new_model = chosen_model(options) if options.provider or options.name or options.kwarg else None
    if options.price is not None and not (new_model and 0 <= options.price < math.inf):
        raise BadInput("--price takes a number of dollars, and needs --provider and --name")
    if options.probe and not (new_model or options.api_base):
        # The files may be a stranger's, so they never choose where texts go or what is downloaded.
        raise BadInput("--probe needs --api-base, or --provider and --name")

    with ExitStack() as stack:

        def connected(model: "Model") -> "Provider":
            return stack.enter_context(connect(model, options.api_base, _warn))

        once = cache(lambda: connected(chosen_model(options)))

        def endpoint_for(model: "Model") -> "Provider":
            return once() if new_model else connected(model.as_sent())

        source = stack.enter_context(open_source(options.path))
        probing = endpoint_for if options.probe or options.api_base else None
        try:
            findings = [examine(source, store, new_model, probing) for store in source.stores]
        except EmbeddingFailed as failure:
            raise CannotTell(printable(str(failure))) from failure
    survey = Survey(findings, new_model, options.price)
    print(
        json.dumps(survey.as_data(), indent=2) if options.json else "\n".join(map(printable, survey.lines()))
    )
    return survey.status


def _warn(message: str) -> None:
    print(printable(message), file=sys.stderr)
