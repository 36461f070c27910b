"""The pytest plugin: options, the `run` fixture, and the results' way to the report.

The suites supply the fixtures `provider` and `stand_in`, as the harness knows the fakes only as protocols.
"""

import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import nullcontext
from functools import partial

import pytest

from harness import options, shipped
from harness.contract import pins
from harness.contract.judge import Judge
from harness.contract.result import FORMAT, Result, Target
from harness.errors import BadInput, CannotTell
from harness.repair.sources import load_memories
from harness.running.bench import open_bench
from harness.running.collector import Collector
from harness.running.run import Run
from harness.scenario import files
from harness.scenario.provider import Provider
from harness.targets.choice import TargetChoice, real_host
from harness.targets.host import Host

Progress = Callable[[str], None]
StandIn = Callable[[TargetChoice, Progress], Host]

CHOICE = pytest.StashKey[TargetChoice]()
ENTRIES = pytest.StashKey[list[files.Entry]]()
GIVEN_PIN = pytest.StashKey[Result]()
RUN = pytest.StashKey[Run]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("a0-conformance")
    for name, settings in options.OPTIONS.items():
        # pytest has a --strict of its own, which we read too.
        if name != "strict":
            group.addoption(f"--{name}", **settings)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "only_with(option): left out unless that option is given")
    try:
        _read_options(config)
    except CannotTell as error:
        raise pytest.UsageError(str(error)) from None
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Collector(config.option))


def _read_options(config: pytest.Config) -> None:
    given = config.option
    choice = TargetChoice(given.target, given.python, given.checkout, given.base_image, given.cold)
    if given.pin and (given.strict or given.store):
        raise BadInput("--pin goes with neither --strict nor --store")
    if given.record and (not choice.real or given.store or given.stress):
        raise BadInput(
            "a pin is recorded from real Agent Zero and the usual seeds: give source:DIR or docker:IMAGE"
        )
    if given.keep and choice.kind in ("fake", "reference"):
        raise BadInput(f"--keep needs a target with a server; {choice.spec} runs in process")
    if given.keep and getattr(given, "numprocesses", None):
        raise BadInput("--keep does not go with -n")
    if given.pin:
        config.stash[GIVEN_PIN] = pins.load(given.pin)
    entries = files.load_folder(shipped.SCENARIOS)
    if given.scenario:
        entries = files.find_all(given.scenario, entries)
    config.stash[CHOICE], config.stash[ENTRIES] = choice, entries


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "entry" in metafunc.fixturenames and "run" in metafunc.fixturenames:
        metafunc.parametrize("entry", metafunc.config.stash[ENTRIES], ids=lambda entry: entry.id)


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    def wanted(item: pytest.Item) -> bool:
        if marker := item.get_closest_marker("only_with"):
            return bool(config.getoption(marker.args[0]))
        return not (config.option.scenario and _in_suites(item)) or "entry" in getattr(
            item, "fixturenames", ()
        )

    items[:] = filter(wanted, items)


def _in_suites(item: pytest.Item) -> bool:
    return item.path.is_relative_to(shipped.SUITES)


@pytest.fixture(scope="session")
def run(request: pytest.FixtureRequest, provider: Provider, stand_in: StandIn) -> Iterator[Run]:
    config, given = request.config, request.config.option
    choice, say = config.stash[CHOICE], partial(_say, request.config)
    own_memories = load_memories(given.store) if given.store else ()
    if given.store and not own_memories:
        raise BadInput(f"{given.store} holds no memories")
    if choice.kind not in ("fake", "reference"):
        say(f"Starting {choice.spec} ...")
    host = real_host(choice, provider.port, say) if choice.real else stand_in(choice, say)
    with open_bench(choice, host, provider, own_memories, say) as bench:
        if choice.real:
            say(f"Agent Zero {bench.target.release} is up.")
        config.stash[RUN] = Run(bench, _judge(config, bench.target), given, say)
        yield config.stash[RUN]


def _judge(config: pytest.Config, target: Target) -> Judge:
    given = config.option
    if given.strict or given.record or given.store:
        return Judge()
    if given.pin:
        judge = Judge(config.stash[GIVEN_PIN], own=True, name=str(given.pin))
    else:
        judge = Judge.from_shipped(target, shipped.PINS)
    if target.real:
        output = f"--output={given.pin or 'a0-conformance-pin.json'}"
        judge.oracle.update = options.command("pin", *options.as_arguments(given, options.TARGET), output)
    return judge


def _say(config: pytest.Config, text: str) -> None:
    """Print at once, past pytest's capture. Of several workers the first speaks."""
    if getattr(config, "workerinput", {}).get("workerid", "gw0") == "gw0":
        capture = config.pluginmanager.get_plugin("capturemanager")
        with capture.global_and_fixture_disabled() if capture else nullcontext():
            print(text, file=sys.stderr, flush=True)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """The results ride on pytest's own reports, which is how they get from a worker to the collector."""
    report = yield
    if not _in_suites(item):
        return report
    run = item.config.stash.get(RUN, None)
    part = run.take_outbox() if run and (call.when == "call" or report.failed) else None
    if report.failed and call.excinfo and not call.excinfo.errisinstance(pytest.fail.Exception):
        part = part or Result(format=FORMAT)
        if call.excinfo.errisinstance(CannotTell):
            report.longrepr = str(call.excinfo.value)
            part.errors.append(str(call.excinfo.value))
        else:
            part.errors.append(f"a bug in the harness:\n{call.excinfo.getrepr(style='native')}")
    if part:
        position = item.session.items.index(item)
        report.__dict__["conformance"] = {"position": position, "result": part.model_dump_json()}
    return report
