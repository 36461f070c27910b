"""A scenario: a starting model and a list of steps."""

import json
from collections.abc import Iterator
from hashlib import sha256
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)

from harness.reading import explain
from harness.scenario.steps import STEPS, Backup, Configure, Kill, Overlap, Race, Restore, Seed, Select, Step
from harness.targets.settings import DEFAULT_PRESET, Model, Settings

MOST_STEPS = 200


class Expectation(BaseModel):
    """What a release is stated to do. A field that is left out is not checked."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    outcome: str
    reload: bool | None = None
    lost: Literal["all", "none"] | list[str] | None = None
    told: bool | None = None
    console: str | None = None
    embedded: int | None = None


class Scenario(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    name: Annotated[str, StringConstraints(pattern=r"^[\w.-]*$")] = ""
    title: str = ""
    about: str = ""
    upstream: list[int] = []
    model: Model = Model()
    isolation: bool = True
    steps: list[Step] = Field(min_length=1, max_length=MOST_STEPS)
    expect: dict[str, Expectation] = {}

    @field_validator("format", mode="before")
    @classmethod
    def _format_is_known(cls, number: Any) -> Any:
        if isinstance(number, int) and number > 1:
            raise ValueError(f"format {number} needs a newer a0-conformance")
        return number

    @field_validator("steps", mode="before")
    @classmethod
    def _read_steps(cls, steps: Any) -> Any:
        return (
            [_read_step(number, step) for number, step in enumerate(steps)]
            if isinstance(steps, list)
            else steps
        )

    @model_validator(mode="after")
    def _steps_make_sense(self) -> Self:
        presets, backed_up, reselected = {DEFAULT_PRESET}, False, False
        for number, step in enumerate(self.steps):
            plain = step.inner if isinstance(step, Overlap) else step
            backed_up |= isinstance(step, Backup)
            reselected |= isinstance(step, Select) and not step.project
            if isinstance(plain, Configure):
                if plain.via == "api" and reselected:
                    raise StepError(number, "`via: api` edits whichever preset is selected; use `via: ui`")
                presets.add(plain.preset)
            elif (preset := getattr(plain, "preset", None)) and preset not in presets:
                raise StepError(number, f"no earlier `configure` makes the preset {preset}")
            if isinstance(step, Restore) and not backed_up:
                raise StepError(number, "`restore` needs an earlier `backup`")
            following = self.steps[number + 1 : number + 2]
            if isinstance(step, Kill) and (
                not following or isinstance(following[0], Overlap | Race | Seed | Restore)
            ):
                raise StepError(
                    number, "`kill` strikes in the next step, which cannot be overlap, race, seed or restore"
                )
        return self

    @property
    def plain_steps(self) -> list[Step]:
        return [step.inner if isinstance(step, Overlap) else step for step in self.steps]

    @property
    def settings(self) -> Settings:
        return Settings({DEFAULT_PRESET: self.model.model_dump()}, isolation=self.isolation)

    def models(self) -> Iterator[Model]:
        """Each model that the settings hold at some point."""
        settings = self.settings
        yield settings.model()
        for step in self.plain_steps:
            if isinstance(step, Configure):
                settings = settings.edited(step.preset, step.changes)
                yield settings.model(step.preset)

    def as_data(self) -> dict[str, Any]:
        fields = self.model_dump(exclude_defaults=True, exclude={"steps"})
        return {"format": self.format, **fields, "steps": [step.as_data() for step in self.steps]}

    @property
    def digest(self) -> str:
        """Changes with what the scenario does, and not with how it is described."""
        doing = [self.model.model_dump(), self.isolation, [step.as_data() for step in self.steps]]
        return sha256(json.dumps(doing, sort_keys=True).encode()).hexdigest()[:12]


class StepError(ValueError):
    def __init__(self, number: int, message: str) -> None:
        super().__init__(f"step {number + 1}: {message}")
        self.number = number


def _read_step(number: int, data: Any) -> Step:
    if isinstance(data, Step):
        return data
    if isinstance(data, str):
        data = {data: None}
    if not isinstance(data, dict) or len(data) != 1:
        raise StepError(number, "a step is one word, or one word with its options, as in `seed: {count: 20}`")
    [(keyword, options)] = data.items()
    if keyword not in STEPS:
        raise StepError(number, f"unknown step {keyword!r}; the steps are {', '.join(STEPS)}")
    try:
        return STEPS[keyword].model_validate({} if options is None else options)
    except ValidationError as error:
        raise StepError(number, f"{keyword}: {explain(error)}") from None
