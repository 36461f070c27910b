"""Scenario files: YAML, one scenario a document."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml
from pydantic import ValidationError

from harness.errors import BadInput
from harness.reading import explain, first_mistake, read_bounded
from harness.scenario.scenario import Scenario, StepError

MOST_MEBIBYTES = 1
MOST_DEPTH = 12


@dataclass(frozen=True)
class Entry:
    id: str
    scenario: Scenario
    replay_as: str
    """What `replay` takes to run it."""


def load_file(path: Path) -> list[Entry]:
    """Ids are the file's stem, followed by the scenario's name if it has one."""
    data = read_bounded(path, MOST_MEBIBYTES)
    entries: dict[str, Entry] = {}
    try:
        _refuse_unbounded(data)
        loader = _Loader(data)
        while loader.check_node():
            node = loader.get_node()
            if node is None or node.tag.endswith(":null"):
                continue
            scenario = _validate(loader, node)
            entry_id = f"{path.stem}/{scenario.name}" if scenario.name else path.stem
            if entry_id in entries:
                raise _mistake("each scenario in a file needs a `name` of its own", node)
            entries[entry_id] = Entry(entry_id, scenario, str(path))
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        tabs = " (YAML is indented with spaces, not tabs)" if b"\n\t" in data else ""
        raise BadInput(f"{path}{line}: {error.problem}{tabs}") from None
    except yaml.reader.ReaderError as error:
        line_number = data.count(b"\n", 0, error.position) + 1
        raise BadInput(f"{path}, line {line_number}: not UTF-8 text ({error.reason})") from None
    except ValueError as error:
        raise BadInput(f"{path}: {' '.join(str(error).split())}") from None
    if not entries:
        raise BadInput(f"{path}: holds no scenario")
    return list(entries.values())


def load_folder(folder: Path) -> list[Entry]:
    """Shipped scenarios, which replay by id."""
    entries = (entry for path in sorted(folder.glob("*.yaml")) for entry in load_file(path))
    return [Entry(entry.id, entry.scenario, entry.id) for entry in entries]


def find_all(wanted: Iterable[str], shipped: Sequence[Entry]) -> list[Entry]:
    entries: dict[str, Entry] = {}
    for entry in (entry for each in wanted for entry in find(each, shipped)):
        if entries.setdefault(entry.id, entry) != entry:
            raise BadInput(
                f"{entry.replay_as} and {entries[entry.id].replay_as} both hold a scenario {entry.id}"
            )
    return list(entries.values())


def find(wanted: str, shipped: Sequence[Entry]) -> list[Entry]:
    """The scenarios that a file, a shipped id or an upstream number stands for."""
    number = wanted.removeprefix("#")
    found = [entry for entry in shipped if wanted == entry.id or number in map(str, entry.scenario.upstream)]
    if not found and not Path(wanted).exists():
        raise BadInput(f"{wanted} is not a file, a scenario's id or an upstream number; see `replay --list`")
    return found or load_file(Path(wanted))


def dump(scenario: Scenario) -> str:
    return yaml.safe_dump(scenario.as_data(), sort_keys=False, allow_unicode=True, default_flow_style=None)


class _Loader(yaml.CSafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[object, object]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise _mistake(f"the key {key.value!r} is given twice", key)
            seen.add(str(key.value))
        return dict(super().construct_mapping(node, deep))


def _refuse_unbounded(data: bytes) -> None:
    """The composer recurses and aliases multiply, so both are checked on the flat stream of events."""
    depth = 0
    for event in yaml.parse(data, yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MOST_DEPTH:
            raise _mistake(f"nested deeper than the limit of {MOST_DEPTH}", event)
        if isinstance(event, yaml.AliasEvent):
            raise _mistake("aliases (*name) are not supported; write the value out", event)


def _validate(loader: _Loader, node: yaml.Node) -> Scenario:
    data = loader.construct_document(node)
    if not isinstance(data, dict):
        raise _mistake("a scenario is a mapping with `steps`", node)
    try:
        return Scenario.model_validate(data)
    except ValidationError as error:
        first = first_mistake(error)
        cause = first.get("ctx", {}).get("error")
        if isinstance(cause, StepError):
            raise _mistake(str(cause), _descend(node, ("steps", cause.number))) from None
        raise _mistake(explain(error), _descend(node, first["loc"])) from None


def _descend(node: yaml.Node, path: tuple[int | str, ...]) -> yaml.Node:
    for part in path:
        if isinstance(node, yaml.MappingNode):
            node = next((value for key, value in node.value if key.value == part), node)
        elif isinstance(node, yaml.SequenceNode) and isinstance(part, int):
            node = node.value[part]
    return node


def _mistake(problem: str, place: yaml.Node | yaml.Event) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=place.start_mark)  # type: ignore[arg-type]
