"""The options that the command and pytest share. Light to import, as `--help` needs it."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def _positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


_positive.__name__ = "positive number"

OPTIONS: dict[str, dict[str, Any]] = {
    "target": {
        "default": "fake",
        "help": "fake (the default), fake:v1.7, reference, source:DIR, docker:IMAGE or docker-fake",
    },
    "python": {"type": Path, "metavar": "EXE", "help": "the interpreter that runs source:DIR"},
    "checkout": {"type": Path, "metavar": "DIR", "help": "code to run in place of docker:IMAGE's own"},
    "base-image": {"metavar": "IMAGE", "help": "the image that docker-fake is built on"},
    "cold": {"action": "store_true", "help": "start a new interpreter for each boot, instead of forking"},
    "pin": {"type": Path, "metavar": "FILE", "help": "compare with this pin; any change fails"},
    "strict": {"action": "store_true", "help": "judge by the contract alone; known violations fail"},
    "report": {"type": Path, "metavar": "DIR", "help": "write result.json, and any findings, here"},
    "scenario": {
        "action": "append",
        "metavar": "SCENARIO",
        "help": "run only this file, id or upstream number; may be repeated",
    },
    "store": {"type": Path, "metavar": "PATH", "help": "seed from a copy of this store, folder or backup"},
    "keep": {"action": "store_true", "help": "leave the instance up at the point of failure"},
    "examples": {"type": _positive, "metavar": "N", "help": "generated scenarios for each property"},
    "seed": {"type": int, "default": 0, "metavar": "N", "help": "the seed of the generated scenarios"},
    "seconds": {"type": _positive, "metavar": "N", "help": "explore for this long"},
    "stress": {"type": _positive, "metavar": "N", "help": "also run each race this many times"},
    "record": {"type": Path, "metavar": "FILE", "help": "record a pin instead of judging"},
}
TARGET = ("target", "python", "checkout", "base-image", "cold")
ORACLE = ("pin", "strict")


def as_arguments(options: object, names: Iterable[str]) -> list[str]:
    """The options that were given, as a command line."""
    arguments = []
    for name in names:
        value = getattr(options, name.replace("-", "_"), None)
        if value is True:
            arguments.append(f"--{name}")
        elif value is not False and value not in (None, OPTIONS[name].get("default")):
            arguments += [f"--{name}={each}" for each in (value if isinstance(value, list) else [value])]
    return arguments


def command(*words: str) -> str:
    return shlex.join(["a0-conformance", *words])
