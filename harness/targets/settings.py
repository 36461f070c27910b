"""Agent Zero's embedding settings, apart from how any release stores them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict

DEFAULT_PRESET = "Default"
GLOBAL = ""
"""The scope, and the store, outside any project."""

SaveRoute = Literal["ui", "api", "restart"]
Kwargs = dict[str, bool | int | float | str | None]
PROVIDERS = ("huggingface", "lm_studio", "ollama", "openai", "other")


def _is_faked(provider: str) -> str:
    if provider.strip().lower() not in PROVIDERS:
        raise ValueError(
            f"the fake provider cannot stand in for {provider!r}; use one of {', '.join(PROVIDERS)}"
        )
    return provider


ProviderName = Annotated[str, AfterValidator(_is_faked)]


class Model(BaseModel):
    """The four fields of the embedding form, as typed."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    provider: ProviderName = "lm_studio"
    name: str = "all-minilm"
    api_base: str = "http://alpha.test/v1"
    kwargs: Kwargs = {}


@dataclass(frozen=True)
class Settings:
    presets: Mapping[str, Mapping[str, Any]]
    """The fields of Model that each preset sets. The default preset sets all of them."""
    selected: Mapping[str, str] = field(default_factory=dict)
    """The preset chosen by each project, and by GLOBAL."""
    isolation: bool = True

    def preset_of(self, project: str) -> str:
        return self.selected.get(project) or self.selected.get(GLOBAL) or DEFAULT_PRESET

    def model(self, preset: str = DEFAULT_PRESET) -> Model:
        """A preset inherits what it leaves out, except kwargs; one that names no model inherits all."""
        default, own = self.presets[DEFAULT_PRESET], self.presets.get(preset, {})
        if not (own.get("provider") or own.get("name")):
            return Model(**default)
        return Model(**{**default, "kwargs": {}, **own})

    def edited(self, preset: str, fields: Mapping[str, Any]) -> Self:
        return replace(self, presets={**self.presets, preset: {**self.presets.get(preset, {}), **fields}})

    def selecting(self, project: str, preset: str) -> Self:
        return replace(self, selected={**self.selected, project: preset})
