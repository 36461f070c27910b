"""What tells one faked release from another, and the mutants that prove each check can fail."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

from harness.errors import BadInput

Mutant = Literal[
    "rebuild-drops-metadata",
    "rebuild-makes-new-ids",
    "rebuild-drops-skills",
    "rebuild-reverses-vectors",
    "rebuild-saves-first",
    "rebuilds-at-every-start",
    "rebuilds-other-stores",
    "ignores-name",
    "cache-ignores-name",
    "save-skips-reload",
    "missing-hash-wipes",
    "delete-is-not-saved",
    "search-drops-best",
    "search-reverses-hits",
    "search-hides-errors",
    "chat-ignores-memories",
    "restore-skips-documents",
    "skips-knowledge",
]
MUTANTS: tuple[Mutant, ...] = get_args(Mutant)


@dataclass(frozen=True)
class Traits:
    release: str
    hashes_index: bool = True
    has_presets: bool = True
    tidies_names: bool = True
    refuses_dimensions: bool = False
    mutant: Mutant | None = None


NEWEST = Traits("v2.6")
REFERENCE = Traits("reference")
_BY_NAME: dict[str, Traits] = {
    "": NEWEST,
    "v2.6": NEWEST,
    "v1.7": Traits(
        "v1.7", hashes_index=False, has_presets=False, tidies_names=False, refuses_dimensions=True
    ),
    **{str(mutant): replace(NEWEST, mutant=mutant) for mutant in MUTANTS},
}


def traits_named(name: str) -> Traits:
    if name not in _BY_NAME:
        raise BadInput(f"there is no fake:{name}; choose from {', '.join(filter(None, _BY_NAME))}")
    return _BY_NAME[name]
