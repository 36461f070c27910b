"""An opened target, on which scenarios are run and observed."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

from harness.contract.observe import observe_steps, summarise, unrun
from harness.contract.result import ScenarioResult, Target
from harness.errors import TargetError
from harness.scenario import local_models, needs
from harness.scenario.driver import play
from harness.scenario.provider import Provider
from harness.scenario.scenario import Scenario
from harness.scenario.stage import Action, Rig, Stage
from harness.scenario.steps import Recall
from harness.store.documents import Memory
from harness.store.files import DOCUMENTS, INDEX, MODEL
from harness.targets.choice import TargetChoice
from harness.targets.generations import detect, source_digests
from harness.targets.host import Host
from harness.targets.launched import LaunchedHost
from harness.targets.settings import GLOBAL


class Bench:
    def __init__(self, rig: Rig, target: Target, say: Callable[[str], None]) -> None:
        self.rig = rig
        self.target = target
        self._say = say
        self._handed_over: set[str] = set()

    def obstacle(self, scenario: Scenario) -> str | None:
        """Why the scenario cannot run here."""
        if lacking := needs.features(scenario) - self.rig.agent_zero.features:
            return f"this release lacks {' and '.join(sorted(lacking))}"
        if needs.container(scenario) and not self.rig.host.in_container:
            return "`localhost` is a trap only in a container; use a docker target"
        if needs.local_models(scenario):
            if not (self.target.real or self.target.release == "reference"):
                return "the fake has no local models; use --target reference or a real one"
            return local_models.missing_extra()
        return None

    def observe(
        self,
        entry_id: str,
        scenario: Scenario,
        *,
        until_violation: bool = False,
        actions: Mapping[str, Action] | None = None,
    ) -> ScenarioResult:
        """Raises CannotTell when we could not look. For `actions`, see `play`."""
        if reason := self.obstacle(scenario):
            return unrun(entry_id, scenario, "not-applicable", reason)
        started, observed = time.perf_counter(), []
        try:
            for step, facts in observe_steps(scenario, play(self._stage(scenario), scenario, actions)):
                if self.rig.own_memories:
                    # Messages and console lines can quote the user's texts.
                    step.evidence = None
                observed.append((step, facts))
                if until_violation and step.violations:
                    break
        except TargetError as error:
            if self.rig.own_memories:
                raise TargetError(str(error).partition("\n")[0]) from None
            raise
        finally:
            self.rig.host.stop()
        result = summarise(entry_id, scenario, observed)
        result.seconds = round(time.perf_counter() - started, 3)
        return result

    def leave_running(self, scenario: Scenario, steps: int | None = None) -> Stage:
        """Perform the first steps, or all, and leave the server up."""
        stage = self._stage(scenario)
        for _ in islice(play(stage, scenario), steps):
            pass
        stage.server.kill = None
        stage.server.api()
        return stage

    def _stage(self, scenario: Scenario) -> Stage:
        for name in sorted(needs.local_models(scenario) - self._handed_over):
            snapshot = local_models.fetch(name, self._say)
            # The reference runs in this process, and reads the harness's own cache.
            if isinstance(self.rig.host, LaunchedHost):
                self.rig.host.write_models(dict(local_models.cache_files(snapshot)))
            self._handed_over.add(name)
        return Stage(self.rig, scenario.settings)


@contextmanager
def open_bench(
    choice: TargetChoice,
    host: Host,
    provider: Provider,
    own_memories: Sequence[Memory] = (),
    say: Callable[[str], None] = print,
) -> Iterator[Bench]:
    try:
        installation = host.open()
        agent_zero = detect(host)
        target = Target(
            release=installation.tag or (installation.commit or "unknown")[:8],
            real=choice.real,
            generation=agent_zero.name,
            commit=installation.commit,
            libraries=dict(sorted(installation.libraries.items())),
            sources=source_digests(host, agent_zero) if choice.real else {},
            spec=choice.spec,
        )
        bench = Bench(Rig(host, agent_zero, provider, own_memories), target, say)
        _check_store_format(bench)
        yield bench
    finally:
        host.close()


def _check_store_format(bench: Bench) -> None:
    """A target that keeps its memory elsewhere would ignore our seeds, and seem to have lost them."""
    stage = bench.leave_running(Scenario(steps=[Recall()]), steps=1)
    disk, reply = stage.disk(GLOBAL), stage.event.reply
    folder = bench.rig.agent_zero.store_folder(GLOBAL)
    if not reply.ok:
        raise TargetError(
            f"the target cannot open an empty store: {reply.message or stage.event.console[-2000:]}"
        )
    contents = {INDEX: disk.vectors, DOCUMENTS: disk.documents, MODEL: disk.model}
    if missing := [name for name, content in contents.items() if content is None]:
        raise TargetError(
            f"unknown store format: a new store in {folder} has no readable {', '.join(missing)}"
        )
    bench.rig = replace(bench.rig, hashes=disk.hash != "missing")
