"""The steps of a scenario. docs/scenarios.md describes each for users."""

from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator, model_validator

from harness.targets.settings import DEFAULT_PRESET, GLOBAL, Kwargs, Model, ProviderName, SaveRoute

MOST_MEMORIES = 100_000

Area = Literal["main", "fragments", "solutions", "skills"]
Project = Annotated[str, StringConstraints(pattern=r"^([a-z][a-z0-9-]{0,39})?$")]
PresetName = Annotated[str, StringConstraints(pattern=r"^[A-Z][a-z0-9-]{0,39}$")]
Text = Annotated[str, StringConstraints(min_length=1)]
StoreFile = Literal["index", "documents", "hash", "model"]
FaultKind = Literal[
    401, 404, 429, 500, "hang", "batch-limit", "token-limit",
    "short", "reordered", "nan", "zero", "scaled", "other-width",
]  # fmt: skip

DAMAGES: dict[StoreFile, tuple[str, ...]] = {
    "hash": ("wrong", "empty", "upper-case", "sha256sum", "bom", "missing", "invalid-utf8", "crlf"),
    "index": ("edited", "truncated", "replaced", "missing", "empty"),
    "model": ("missing", "empty"),
    "documents": ("truncated", "missing"),
}


class Step(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", validate_by_name=True, serialize_by_alias=True)

    keyword: ClassVar[str]

    def as_data(self) -> str | dict[str, Any]:
        fields = self.model_dump(exclude_defaults=True)
        return {self.keyword: fields} if fields else self.keyword


class StoreStep(Step):
    project: Project = GLOBAL


class Seed(StoreStep):
    keyword = "seed"
    count: int = Field(default=12, ge=1, le=MOST_MEMORIES)
    cache: Literal["warm", "cold"] = "warm"
    oversized: bool = False


class Configure(Step):
    keyword = "configure"
    provider: ProviderName | None = None
    name: str | None = None
    api_base: str | None = None
    kwargs: Kwargs | None = None
    preset: PresetName = DEFAULT_PRESET
    via: SaveRoute = "ui"

    @property
    def changes(self) -> dict[str, Any]:
        return self.model_dump(include=set(Model.model_fields), exclude_none=True)

    @model_validator(mode="after")
    def _api_edits_the_default(self) -> Self:
        if self.via == "api" and self.preset != DEFAULT_PRESET:
            raise ValueError("`via: api` saves the global model, so it takes no preset")
        return self


class Select(StoreStep):
    keyword = "select"
    preset: PresetName


class Recall(StoreStep):
    keyword = "recall"
    via: Literal["dashboard", "chat"] = "dashboard"
    area: Area | None = None
    every: bool = False
    preset: PresetName | None = None

    @model_validator(mode="after")
    def _options_fit_the_route(self) -> Self:
        if self.via == "dashboard" and self.preset:
            raise ValueError("only a chat can choose a preset; add `via: chat`")
        if self.via == "chat" and (self.every or self.area == "skills"):
            raise ValueError("a chat recalls one memory, and never from skills; use the dashboard")
        return self


class Add(StoreStep):
    keyword = "add"
    text: Text | None = None
    area: Area = "main"


class Edit(StoreStep):
    keyword = "edit"
    memory: int = Field(1, ge=1)
    text: Text | None = None


class Delete(StoreStep):
    keyword = "delete"
    memory: int = Field(1, ge=1)


class Knowledge(StoreStep):
    keyword = "knowledge"
    area: Literal["main", "fragments", "solutions"] = "main"


class Reindex(StoreStep):
    keyword = "reindex"


class Damage(StoreStep):
    keyword = "damage"
    file: StoreFile
    how: str
    running: bool = False

    @model_validator(mode="after")
    def _damage_fits_the_file(self) -> Self:
        if self.how not in DAMAGES[self.file]:
            raise ValueError(f"`how` for {self.file} is one of {', '.join(DAMAGES[self.file])}")
        return self


class Restart(Step):
    keyword = "restart"
    cache: Literal["kept", "lost"] = "kept"


class Fail(Step):
    keyword = "fail"
    kind: FaultKind = Field(validation_alias="with", serialization_alias="with")
    after: int = Field(default=0, ge=0)

    @field_validator("kind", mode="before")
    @classmethod
    def _status_may_be_quoted(cls, kind: Any) -> Any:
        return int(kind) if isinstance(kind, str) and kind.isdecimal() else kind


class Heal(Step):
    keyword = "heal"


class Kill(Step):
    keyword = "kill"
    write: int = Field(1, ge=1)
    when: Literal["before", "during"] = "before"


class Overlap(Step):
    keyword = "overlap"
    recall: Recall | None = None
    edit: Edit | None = None
    delete: Delete | None = None
    configure: Configure | None = None

    @property
    def inner(self) -> Recall | Edit | Delete | Configure:
        return next(step for _, step in self if step is not None)  # type: ignore[no-any-return]

    @model_validator(mode="after")
    def _holds_one_step(self) -> Self:
        if sum(step is not None for _, step in self) != 1:
            raise ValueError("it takes exactly one of recall, edit, delete and configure")
        if getattr(self.inner, "via", None) in ("restart", "chat"):
            raise ValueError("a restart or a chat cannot overlap a rebuild")
        return self


class Race(StoreStep):
    keyword = "race"
    edits: int = Field(default=4, ge=2, le=8)


class Backup(Step):
    keyword = "backup"


class Restore(Step):
    keyword = "restore"
    without_hash: bool = False


AnyStep = (
    Seed | Configure | Select | Recall | Add | Edit | Delete | Knowledge | Reindex | Damage
    | Restart | Fail | Heal | Kill | Overlap | Race | Backup | Restore
)  # fmt: skip
STEPS: dict[str, type[Step]] = {kind.keyword: kind for kind in get_args(AnyStep)}
