"""Steps in plain words."""

import json

from harness.scenario import steps
from harness.scenario.damage import FILE_NAMES
from harness.targets.settings import DEFAULT_PRESET

_ROUTES = {
    "ui": "with the UI's Save",
    "api": "through model_config_set",
    "restart": "in the file, and restart",
}
_DAMAGES = {
    "missing": "delete {}",
    "empty": "empty {}",
    "truncated": "cut {} in half",
    "edited": "change one vector in {}",
    "replaced": "put an older {} in place",
    "wrong": "write another digest into {}",
    "upper-case": "write {} in upper case",
    "sha256sum": "write {} as sha256sum does",
    "bom": "save {} with a byte order mark",
    "crlf": "end {} with CRLF",
    "invalid-utf8": "put invalid UTF-8 into {}",
}
_FAULTS: dict[steps.FaultKind, str] = {
    "hang": "hangs",
    "batch-limit": "limits the size of a batch",
    "token-limit": "limits the length of a text",
    "short": "leaves out the last vector",
    "reordered": "answers out of order",
    "nan": "answers NaN",
    "zero": "answers zeros",
    "scaled": "answers vectors that are not of unit length",
    "other-width": "answers at another width",
}


def describe(step: steps.Step) -> str:
    project = getattr(step, "project", "")
    return _action(step) + (f" (project {project})" if project else "")


def _action(step: steps.Step) -> str:
    match step:
        case steps.Seed():
            notes = [", one oversized"] * step.oversized + [", cache cold"] * (step.cache == "cold")
            return f"seed {step.count} memories{''.join(notes)}"
        case steps.Configure():
            fields = ", ".join(
                f"{name} to {json.dumps(value, ensure_ascii=False)}" for name, value in step.changes.items()
            )
            preset = "" if step.preset == DEFAULT_PRESET else f" in preset {step.preset}"
            return f"set {fields or 'no embedding field'}{preset} {_ROUTES[step.via]}"
        case steps.Select():
            return f"select preset {step.preset}"
        case steps.Recall():
            what = f"{step.area} " if step.area else "every memory " if step.every else ""
            return f"recall {what}by {step.via}" + (f" with preset {step.preset}" if step.preset else "")
        case steps.Add():
            return f"add a memory to {step.area} in a chat"
        case steps.Edit() | steps.Delete():
            return f"{step.keyword} memory {step.memory}"
        case steps.Knowledge():
            return f"add a knowledge file to {step.area}, and reindex"
        case steps.Reindex():
            return "reindex knowledge"
        case steps.Damage():
            return _DAMAGES[step.how].format(FILE_NAMES[step.file]) + " while it runs" * step.running
        case steps.Restart():
            return "restart" + " without the embedding cache" * (step.cache == "lost")
        case steps.Fail():
            after = f" after {step.after} more request(s)" if step.after else ""
            return f"the provider {_FAULTS.get(step.kind, f'answers {step.kind}')}{after}"
        case steps.Heal():
            return "the provider recovers"
        case steps.Kill():
            return f"kill the server {step.when} write {step.write} of the next step"
        case steps.Overlap():
            return f"during the rebuild, {describe(step.inner)}"
        case steps.Race():
            return f"edit {step.edits} memories at once"
        case steps.Restore():
            return "restore the backup" + ", which has no hash file" * step.without_hash
        case steps.Backup():
            return "make a backup"
    raise NotImplementedError(step.keyword)
