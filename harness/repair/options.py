"""The options that `inspect` and `rebuild` share."""

import argparse
import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.errors import BadInput

if TYPE_CHECKING:
    from harness.repair.settings import Model


def add_shared_arguments(parser: argparse.ArgumentParser, *, model_required: bool) -> None:
    parser.add_argument(
        "path", type=Path, metavar="PATH", help="a store, a usr folder, Agent Zero's folder or a backup zip"
    )
    parser.add_argument(
        "--provider",
        required=model_required,
        help="Agent Zero's id for it: openai, ollama, huggingface, other...",
    )
    parser.add_argument(
        "--name", required=model_required, help="the model's name, as in Agent Zero's settings"
    )
    parser.add_argument(
        "--api-base",
        metavar="URL",
        help="the endpoint, as this machine reaches it; its key is $API_KEY_<PROVIDER>",
    )
    parser.add_argument(
        "--kwarg",
        action="append",
        default=[],
        metavar="K=V",
        help="a field of each request, as in dimensions=256",
    )


def chosen_model(options: argparse.Namespace) -> "Model":
    from harness.repair.settings import Model

    model = Model.as_recorded(options.provider or "", options.name or "", dict(map(_kwarg, options.kwarg)))
    if not (model.provider and model.name):
        raise BadInput("A model takes both --provider and --name")
    if (
        "dimensions" in model.kwargs
        and model.width is None
        and model.provider in ("openai", "other", "lm_studio")
    ):
        raise BadInput(
            f"Agent Zero cannot send this `dimensions` to {model}, so it could not search such an index"
        )
    return model


def _kwarg(given: str) -> tuple[str, Any]:
    name, equals, value = (part.strip() for part in given.partition("="))
    if not (name and equals):
        raise BadInput("--kwarg takes K=V, as in dimensions=256")
    if name in ("api_key", "api_base"):
        raise BadInput(f"{name} is no field of a request: set $API_KEY_<PROVIDER> and give --api-base")
    with suppress(ValueError):
        return name, json.loads(value)
    return name, value
