"""Times the mismatch table on a real target, forked and with --cold, with one worker.

    python -m benchmarks.scenarios --target source:DIR --python EXE [--cold-sample N]
    python -m benchmarks.scenarios --target docker:IMAGE [--checkout DIR]

A scenario's time includes its reset, its starts and the checks. Opening the target is timed apart. The
harness's share is this process's CPU time (driver, fake provider and checks) over the scenarios' wall time.
It exits with 1 if the two ways observe anything different.
"""

import argparse
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from fakes.provider.app import FakeProvider
from harness import shipped
from harness.contract.result import ScenarioResult
from harness.errors import BadInput, CannotTell
from harness.options import OPTIONS
from harness.running.bench import open_bench
from harness.scenario import files
from harness.targets.choice import TargetChoice, real_host


@dataclass
class Timing:
    opening: float
    harness_cpu: float
    results: dict[str, ScenarioResult]

    def seconds(self, ids: Sequence[str]) -> float:
        return sum(self.results[each].seconds or 0 for each in ids)


def measure(choice: TargetChoice, entries: Sequence[files.Entry]) -> Timing:
    say(f"Running {len(entries)} scenarios {'cold' if choice.cold else 'forked'} ...")
    started = time.perf_counter()
    with (
        closing(FakeProvider()) as provider,
        open_bench(choice, real_host(choice, provider.port, say), provider) as bench,
    ):
        opening, cpu_before = time.perf_counter() - started, time.process_time()
        results = {entry.id: bench.observe(entry.id, entry.scenario) for entry in entries}
        ran = {name: result for name, result in results.items() if result.steps}
        return Timing(opening, time.process_time() - cpu_before, ran)


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def compare(choice: TargetChoice, cold_sample: int | None) -> int:
    if not choice.real:
        raise BadInput("give --target source:DIR or docker:IMAGE")
    table = files.load_file(shipped.SCENARIOS / "mismatch.yaml")
    forked = measure(choice, table)
    table = [entry for entry in table if entry.id in forked.results]
    count = min(cold_sample or len(table), len(table))
    sample = [table[int((n + 0.5) * len(table) / count)] for n in range(count)]
    cold = measure(replace(choice, cold=True), sample)
    both, every = list(cold.results), list(forked.results)

    def row(name: str, slow: float, quick: float) -> None:
        print(f"| {name} | {slow:.2f} s | {quick:.2f} s | {slow / quick:.1f} |")

    print("| Scenario | Cold | Forked | Ratio |\n|---|--:|--:|--:|")
    for name in both:
        row(name, cold.seconds([name]), forked.seconds([name]))
    row(f"Mean of these {count}", cold.seconds(both) / count, forked.seconds(both) / count)
    total = forked.seconds(every)
    if count < len(every):  # The first scenarios are the slowest to fork, and a sample may miss them.
        row(f"Mean, with all {len(every)} forked", cold.seconds(both) / count, total / len(every))
    row("Opening the target, with one start", cold.opening, forked.opening)
    print(f"\nAll {len(every)} forked: {total:.1f} s. The harness's share: {forked.harness_cpu / total:.0%}.")
    differing = [name for name in both if observed(cold.results[name]) != observed(forked.results[name])]
    print(f"Observations differ in: {', '.join(differing)}" if differing else "The observations agree.")
    return int(bool(differing))


def observed(result: ScenarioResult) -> object:
    return result.model_dump(exclude={"seconds": True, "steps": {"__all__": {"evidence"}}})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--target", required=True, help="source:DIR or docker:IMAGE")
    for name in ("python", "checkout"):
        parser.add_argument(f"--{name}", **OPTIONS[name])
    sample_help = "run only this many cold, evenly spaced over the table"
    parser.add_argument("--cold-sample", **{**OPTIONS["examples"], "help": sample_help})
    given = parser.parse_args()
    try:
        return compare(TargetChoice(given.target, given.python, given.checkout), given.cold_sample)
    except CannotTell as error:
        say(str(error))
        return 2


if __name__ == "__main__":
    sys.exit(main())
