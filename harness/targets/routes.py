"""Where a configured model's texts should go, given what Agent Zero and LiteLLM make of its fields."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from harness.reference.embedder import Endpoint
from harness.targets.settings import PROVIDERS, Model

API_KEYS = {"openai": "fake-openai-key", "other": "fake-other-key"}
LOCAL_PREFIX = "sentence-transformers/"
OPENAI_NAMES = ("text-embedding-3-small", "text-embedding-3-large", "text-embedding-ada-002")


@dataclass(frozen=True)
class LocalModel:
    name: str


@dataclass(frozen=True)
class NoRoute:
    """The model cannot work, and no request is made."""

    reason: str


Route = Endpoint | LocalModel | NoRoute


def tidy(model: Model) -> Model:
    """The model that the user meant, without stray spaces, quotes and capitals."""
    provider, name = model.provider.strip().lower(), model.name.strip().strip("\"'")
    if name.startswith(LOCAL_PREFIX) and provider in ("openai", "other"):
        provider = "huggingface"
    if (provider, name) == ("huggingface", "all-MiniLM-L6-v2"):  # The shipped default, and no other model.
        name = LOCAL_PREFIX + name
    return model.model_copy(update={"provider": provider, "name": name})


def route_of(model: Model) -> Route:
    provider, name, url = model.provider.lower(), model.name, model.api_base.removesuffix("/")
    if provider == "huggingface" and name.startswith(LOCAL_PREFIX):
        return LocalModel(name)
    if provider not in PROVIDERS or provider == "huggingface":
        return NoRoute(f"the fake provider does not speak {provider}")
    dimensions = model.kwargs.get("dimensions")
    if isinstance(dimensions, str) and dimensions.strip().isdecimal():
        dimensions = int(dimensions)
    options = {} if dimensions is None else {"dimensions": dimensions}
    if provider in API_KEYS:
        if name not in OPENAI_NAMES and not name.startswith("openai/"):
            return NoRoute("LLM Provider NOT provided")
        if options and "text-embedding-3" not in name:
            return NoRoute("dimensions is not supported for this model")
    if not url.startswith("http://"):
        return NoRoute("api_base is not a plain HTTP address")
    if provider == "ollama":
        return Endpoint("ollama", url.removesuffix("/api/embed"), name, None, options)
    if provider == "lm_studio":
        return Endpoint("openai", url, name)
    return Endpoint("openai", url, name.removeprefix("openai/"), API_KEYS[provider], options)


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""
