"""Hypothesis strategies that generate scenarios. Each property has one."""

from collections.abc import Callable
from typing import get_args

from hypothesis import strategies as st

from harness.scenario import steps
from harness.scenario.scenario import Scenario
from harness.scenario.steps import Step
from harness.targets.routes import API_KEYS
from harness.targets.settings import DEFAULT_PRESET, GLOBAL, Kwargs, Model, SaveRoute

Steps = st.SearchStrategy[list[Step]]

NAMES = ("all-minilm", "bge-small", "nomic-embed-text")
HOSTS = ("alpha.test", "beta.test", "narrow.test", "mirror.test")
HOSTED = Model(provider="openai", name="text-embedding-3-small")
OLLAMA = Model(provider="ollama", api_base="http://alpha.test")
OTHER = Model(provider="other", name="openai/all-minilm")
KWARGS: tuple[Kwargs, ...] = (
    {"dimensions": 128},
    {"dimensions": "128"},
    {"dimensions": 192},
    {"dimensions": 160, "timeout": 30},
    {},
    {"timeout": "30"},
    {"Dimensions": 128},
    {"dimensions": None},
    {"dimensions": 0},
    {"dimensions": 4096},
)

routes: st.SearchStrategy[SaveRoute] = st.sampled_from(get_args(SaveRoute))
starting_models = st.sampled_from((Model(), OLLAMA, OTHER, HOSTED))
positions = st.integers(1, 12)
texts = st.sampled_from((None, None, "Prefers short answers.", "  Zażółć gęślą jaźń <b>&amp;</b>\r\n\tend  "))


def address(provider: str, host: str) -> str:
    return f"http://{host}" + ("" if provider == "ollama" else "/v1")


def name_for(provider: str, name: str) -> str:
    return f"openai/{name}" if provider in API_KEYS else name


def names(provider: str) -> st.SearchStrategy[str]:
    """Mostly right; sometimes pasted with a space or quotes, in capitals, or without LiteLLM's prefix."""
    right = st.sampled_from([name_for(provider, name) for name in NAMES])
    odd = st.one_of(
        right.map("{} ".format), right.map('"{}"'.format), right.map(str.title), st.just(NAMES[1])
    )
    return st.one_of(right, right.map(str), odd)


def addresses(provider: str) -> st.SearchStrategy[str]:
    """Mostly right; sometimes with a trailing slash, a port, the whole route, or the other API's path."""
    right = st.sampled_from([address(provider, host) for host in HOSTS])
    other_api = address("openai" if provider == "ollama" else "ollama", HOSTS[0])
    odd = st.one_of(
        right.map("{}/".format),
        right.map(lambda url: url.replace(".test", ".test:8080")),
        right.map(lambda url: url + ("/api/embed" if provider == "ollama" else "/embeddings")),
        st.just(other_api),
    )
    return st.one_of(right, right.map(str), odd)


@st.composite
def provider_changes(draw: st.DrawFn, via: st.SearchStrategy[SaveRoute] = routes) -> steps.Configure:
    """All four fields at once, as when the provider's dropdown has cleared the form."""
    provider = draw(st.sampled_from(("ollama", "lm_studio", "other", "openai")))
    return steps.Configure(
        provider=draw(st.sampled_from((provider, provider, provider, provider.title()))),
        name=draw(names(provider)),
        api_base=draw(addresses(provider)),
        kwargs=draw(st.sampled_from(({}, {}, {}, *KWARGS[:2]))),
        via=draw(via),
    )


def renames(model: Model, via: st.SearchStrategy[SaveRoute] = routes) -> st.SearchStrategy[steps.Configure]:
    """A sound change of name, which leads to a rebuild."""
    sound = st.sampled_from([name_for(model.provider, name) for name in NAMES[1:]])
    return st.builds(steps.Configure, name=sound, via=via)


def changes(model: Model) -> st.SearchStrategy[steps.Configure]:
    return st.one_of(
        st.builds(steps.Configure, name=names(model.provider), via=routes),
        st.builds(steps.Configure, kwargs=st.sampled_from(KWARGS), via=routes),
        st.builds(steps.Configure, api_base=addresses(model.provider), via=routes),
        provider_changes(),
        st.builds(lambda via: steps.Configure(**model.model_dump(), via=via), routes),
    )


def damages(*files: steps.StoreFile) -> st.SearchStrategy[steps.Damage]:
    kinds = st.sampled_from([(file, how) for file in files for how in steps.DAMAGES[file]])
    running = st.sampled_from((False, False, False, True))
    return st.builds(lambda kind, on: steps.Damage(file=kind[0], how=kind[1], running=on), kinds, running)


def recalls(project: str = GLOBAL) -> st.SearchStrategy[steps.Recall]:
    dashboard = steps.Recall(project=project)
    return st.sampled_from(
        (
            dashboard,
            dashboard,
            steps.Recall(project=project, via="chat"),
            steps.Recall(project=project, area="skills"),
        )
    )


def writes(project: str = GLOBAL) -> st.SearchStrategy[Step]:
    return st.one_of(
        st.builds(steps.Edit, project=st.just(project), memory=positions, text=texts),
        st.builds(steps.Delete, project=st.just(project), memory=positions),
        st.builds(steps.Add, project=st.just(project), area=st.sampled_from(get_args(steps.Area))),
    )


restarts = st.sampled_from((steps.Restart(), steps.Restart(cache="lost")))
uses = st.one_of(recalls(), writes())
any_damage = damages(*steps.DAMAGES)
faults = st.builds(steps.Fail, kind=st.sampled_from(get_args(steps.FaultKind)), after=st.integers(0, 3))
# Agent Zero's rebuild makes four writes, and the reference's eight.
kills = st.builds(
    steps.Kill, write=st.integers(1, 4) | st.integers(1, 9), when=st.sampled_from(("before", "during"))
)


def some(step: st.SearchStrategy[Step], most: int, least: int = 0) -> Steps:
    return st.lists(step, min_size=least, max_size=most)


def one(step: st.SearchStrategy[Step]) -> Steps:
    return some(step, 1, 1)


def then(*parts: Steps) -> Steps:
    return st.tuples(*parts).map(lambda lists: [step for part in lists for step in part])


def rounds(part: Steps, most: int) -> Steps:
    return st.lists(part, min_size=1, max_size=most).map(
        lambda lists: [step for each in lists for step in each]
    )


def seeded(model: Model, rest: Steps, *, isolation: bool = True) -> st.SearchStrategy[Scenario]:
    seeds = st.sampled_from((steps.Seed(), steps.Seed(), steps.Seed(cache="cold")))
    return then(one(seeds), rest).map(
        lambda all_steps: Scenario(model=model, isolation=isolation, steps=all_steps)
    )


def kwargs_changes(model: Model) -> Steps:
    return rounds(
        then(one(st.builds(steps.Configure, kwargs=st.sampled_from(KWARGS), via=routes)), one(recalls())), 2
    )


def model_changes(model: Model) -> Steps:
    return rounds(then(one(changes(model)), some(recalls(), 1)), 3)


def changes_with_hash_damage(model: Model) -> Steps:
    return then(some(changes(model), 1), one(damages("hash")), some(changes(model) | uses, 2))


def store_life(model: Model) -> Steps:
    return some(st.one_of(uses, writes(), renames(model), changes(model), restarts, any_damage), 8, 2)


def provider_faults(model: Model) -> Steps:
    return then(
        some(renames(model), 1), one(faults), some(uses, 2, 1), some(st.just(steps.Heal()), 1), some(uses, 2)
    )


def crashes(model: Model) -> Steps:
    rebuild = then(one(renames(model)), one(kills), one(uses))
    return then(some(damages("hash"), 1), rounds(rebuild | then(one(kills), one(writes())), 2), some(uses, 1))


def overlaps(model: Model) -> Steps:
    running: st.SearchStrategy[SaveRoute] = st.sampled_from(("ui", "api"))
    inner = st.one_of(
        st.just(steps.Recall()),
        st.builds(steps.Edit, memory=positions),
        st.builds(steps.Delete, memory=positions),
        renames(model, running),
        provider_changes(running),
    )
    overlap = inner.map(lambda step: steps.Overlap.model_validate({step.keyword: step}))
    return then(one(renames(model)), one(overlap), some(uses, 2))


def rollbacks(model: Model) -> Steps:
    knowledge = st.builds(steps.Knowledge, area=st.sampled_from(("main", "solutions")))
    since = some(st.one_of(renames(model), uses, any_damage), 3, 1)
    restore = one(st.builds(steps.Restore, without_hash=st.booleans()))
    after = some(st.one_of(uses, restarts, st.just(steps.Reindex())), 2)
    return then(some(knowledge, 1), st.just([steps.Backup()]), since, restore, after)


def projects_and_presets(model: Model) -> Steps:
    presets, scopes = st.sampled_from((DEFAULT_PRESET, "Power")), st.sampled_from((GLOBAL, "work"))
    sound = st.sampled_from([name_for(model.provider, name) for name in NAMES])
    step = st.one_of(
        st.builds(steps.Configure, preset=presets, name=sound),
        st.builds(steps.Select, preset=presets, project=scopes),
        st.builds(steps.Recall, via=st.just("chat"), preset=presets, project=scopes),
        scopes.flatmap(recalls),
        scopes.flatmap(writes),
        restarts,
    )
    power = st.builds(steps.Configure, preset=st.just("Power"), name=st.none() | sound)
    return then(st.just([steps.Seed(project="work")]), one(power), some(step, 5, 1))


def _on_any_model(make: Callable[[Model], Steps]) -> st.SearchStrategy[Scenario]:
    return starting_models.flatmap(lambda model: seeded(model, make(model)))


PROPERTIES: dict[str, st.SearchStrategy[Scenario]] = {
    "kwargs": st.sampled_from((OLLAMA, HOSTED)).flatmap(lambda model: seeded(model, kwargs_changes(model))),
    "hash-file": _on_any_model(changes_with_hash_damage),
    "model-changes": _on_any_model(model_changes),
    "store-life": _on_any_model(store_life),
    "provider-faults": _on_any_model(provider_faults),
    "crashes": _on_any_model(crashes),
    "overlaps": _on_any_model(overlaps),
    "rollbacks": _on_any_model(rollbacks),
    "projects": st.booleans().flatmap(
        lambda shared: seeded(Model(), projects_and_presets(Model()), isolation=not shared)
    ),
}
