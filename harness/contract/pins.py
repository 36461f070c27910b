"""Reading, writing and choosing pins and result files."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from pydantic import ValidationError

from harness.contract.result import FORMAT, Result, Target
from harness.errors import BadInput
from harness.reading import explain, read_bounded

MOST_MEBIBYTES = 32

_OF_ONE_RUN = {
    "oracle": True,
    "seconds": True,
    "errors": True,
    "explorations": True,
    "target": {"spec"},
    "scenarios": {
        "__all__": {
            **dict.fromkeys(("verdict", "finding", "differences", "replay", "seconds"), True),
            "steps": {"__all__": {"evidence"}},
        }
    },
}


def load(path: Path) -> Result:
    """A pin or a result."""
    try:
        data = json.loads(read_bounded(path, MOST_MEBIBYTES), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise BadInput(f"{path}, line {error.lineno}: not JSON: {error.msg}") from None
    except RecursionError:
        raise BadInput(f"{path}: nested too deeply") from None
    except ValueError as error:
        raise BadInput(f"{path}: {error}") from None
    if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise BadInput(f"{path}: format {data['format']} needs a newer a0-conformance")
    try:
        result = Result.model_validate(data)
    except ValidationError as error:
        raise BadInput(f"{path}: {explain(error)}") from None
    if repeated := _repeated(each.id for each in result.scenarios):
        raise BadInput(f"{path}: the scenario {repeated} is listed twice")
    return result


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A merge that kept both sides must not pass for one of them."""
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise ValueError(f"the key {_repeated(key for key, _ in pairs)!r} is given twice")
    return mapping


def _repeated(names: Iterable[str]) -> str | None:
    return next((name for name, times in Counter(names).items() if times > 1), None)


def dump_result(result: Result) -> str:
    return result.model_dump_json(indent=1, exclude_none=True) + "\n"


def dump_pin(result: Result) -> str:
    """One step to a line, so that a change of behaviour is a small diff."""
    pin = result.model_dump(exclude=_OF_ONE_RUN, exclude_defaults=True)  # type: ignore[arg-type]
    lines = []
    for scenario in sorted(pin.pop("scenarios"), key=lambda each: each["id"]):
        steps = ",".join(f"\n    {_line(step)}" for step in scenario.pop("steps", []))
        lines.append(f'  {_line(scenario)[:-1]}, "steps": [{steps}]}}')
    head = json.dumps(pin, indent=1, ensure_ascii=False).removesuffix("\n}")
    return head + ',\n "scenarios": [\n' + ",\n".join(lines) + "\n ]\n}\n"


def _line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def release_order(release: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", release)))


def shipped_files(folder: Path) -> list[Path]:
    """Oldest first."""
    return sorted(folder.glob("*.json"), key=lambda path: release_order(path.stem))


def closest(target: Target, pins: Iterable[Result]) -> Result | None:
    """The likest pin of the target's generation; of equals, the last."""
    kin = [(pin, pin.target) for pin in pins if pin.target and pin.target.generation == target.generation]
    return max(reversed(kin), key=lambda pair: _likeness(target, pair[1]))[0] if kin else None


def _likeness(target: Target, pinned: Target) -> tuple[int, ...]:
    # LiteLLM decides which settings work at all, so it outweighs files that are merely shared.
    return (
        pinned.sources == target.sources,
        pinned.libraries.get("litellm") == target.libraries.get("litellm"),
        len(pinned.sources.items() & target.sources.items()),
        pinned.release == target.release,
    )
