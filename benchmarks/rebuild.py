"""Times `a0-conformance rebuild` beside Agent Zero's own: one store, one provider, no cache. Linux only.

    python -m benchmarks.rebuild --checkout DIR --python EXE

Ours is the whole command, from the interpreter's start to the verified output. Agent Zero's is only the first
dashboard request after a change of name, on a server that is already up. Memory is the peak resident size.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.table_provider import TableProvider
from fakes.serving import LoopbackServer
from harness.errors import TargetError
from harness.scenario.seeds import seed_memories
from harness.store.documents import Memory
from harness.store.files import MODEL, dump_store, read_model
from harness.targets.generations import detect
from harness.targets.session import Reply, Session
from harness.targets.settings import DEFAULT_PRESET, GLOBAL, Model, Settings
from harness.targets.source import SourceHost

NEW_MODEL = Model(provider="lm_studio", name="new-model")

# The peak is read by the process itself: what `wait4` reports includes the parent's size at the fork.
_COMMAND = """
import sys
from harness.cli.main import main
status = main()
print(open("/proc/self/status").read())
sys.exit(status)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    provider_seconds: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--checkout", type=Path, help="Agent Zero's code; without it only our side runs")
    parser.add_argument("--python", type=Path, default=Path(sys.executable), help="Agent Zero's interpreter")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000, 50_000])
    parser.add_argument("--widths", type=int, nargs="+", default=[384, 1536])
    parser.add_argument("--repeats", type=int, default=5, help="of our side, whose median run is shown")
    options = parser.parse_args()
    print(
        "| Documents | Width | Ours (CPU, provider's CPU) | Agent Zero (the same) | Faster (CPU) | Memory |"
    )
    print("|--:|--:|--:|--:|--:|--:|")
    for width in options.widths:
        provider = TableProvider(width)
        with closing(LoopbackServer(provider)) as server:
            for size in options.sizes:
                files = old_store(size, provider)
                runs = sorted(
                    ours(files, provider, server.port, options.repeats), key=lambda run: run.seconds
                )
                mine = runs[len(runs) // 2]
                row = f"| {size:,} | {width} | {cell(mine)} |"
                if options.checkout:
                    host = SourceHost(options.checkout, options.python, provider_port=server.port, cold=False)
                    theirs = agent_zeros(files, provider, host, size)
                    ratios = (
                        f"{theirs.seconds / mine.seconds:.1f}x ({theirs.cpu_seconds / mine.cpu_seconds:.1f}x)"
                    )
                    ratios += f" | {mine.megabytes / theirs.megabytes:.0%}"
                    row += f" {cell(theirs)} | {ratios} |"
                print(row, flush=True)


def cell(cost: Cost) -> str:
    cpu = f"{cost.cpu_seconds:.2f}, {cost.provider_seconds:.2f}"
    return f"{cost.seconds:.2f} s ({cpu}), {cost.megabytes:,.0f} MB"


def old_store(size: int, provider: TableProvider) -> dict[str, bytes]:
    """Every text differs, so that neither side can skip any."""
    memories = [Memory(each.id, f"{each.text} {each.id}", each.metadata) for each in seed_memories(size)]
    vectors = provider.table[np.arange(size) % len(provider.table)]
    return dump_store(memories, vectors, NEW_MODEL.provider, "old-model")


def ours(files: Mapping[str, bytes], provider: TableProvider, port: int, repeats: int) -> Iterator[Cost]:
    with tempfile.TemporaryDirectory() as store:
        for name, data in files.items():
            Path(store, name).write_bytes(data)
        for _ in range(repeats):
            with tempfile.TemporaryDirectory() as scratch:
                arguments = ["rebuild", store, "--output", f"{scratch}/output"]
                arguments += ["--provider", NEW_MODEL.provider, "--name", NEW_MODEL.name]
                arguments += ["--api-base", f"http://127.0.0.1:{port}/v1"]
                cpu_before = children_cpu()
                provider.seconds, started = 0, time.perf_counter()
                done = subprocess.run(
                    [sys.executable, "-c", _COMMAND, *arguments], capture_output=True, text=True
                )
                seconds = time.perf_counter() - started
                if done.returncode:
                    sys.exit(done.stderr)
                yield Cost(
                    seconds, children_cpu() - cpu_before, peak_megabytes(done.stdout), provider.seconds
                )


def agent_zeros(files: Mapping[str, bytes], provider: TableProvider, host: SourceHost, size: int) -> Cost:
    with closing(host):
        host.open()
        agent_zero = detect(host)
        folder = agent_zero.store_folder(GLOBAL)
        host.write(agent_zero.settings_files(Settings({DEFAULT_PRESET: NEW_MODEL.model_dump()})))
        host.write({f"{folder}/{name}": data for name, data in files.items()})
        client = host.start()
        client.timeout = None
        agent_zero.session = Session(client, agent_zero.prefix, give_up)
        processes = list(descendants(Path("/proc/self")))
        cpu_before = sum(map(cpu_seconds, processes))
        provider.texts, provider.seconds, started = 0, 0, time.perf_counter()
        reply = agent_zero.search(agent_zero.store_name(GLOBAL), "example")
        seconds = time.perf_counter() - started
        cpu = sum(map(cpu_seconds, processes)) - cpu_before
        [recorded] = host.read([f"{folder}/{MODEL}"]).values()
        if not reply.ok or provider.texts < size or read_model(recorded)[1] != NEW_MODEL.name:
            sys.exit(f"Agent Zero did not rebuild the store: {reply.message}")
        # The server is the largest of the host's processes.
        peak = max(peak_megabytes((process / "status").read_text()) for process in processes)
        return Cost(seconds, cpu, peak, provider.seconds)


def give_up(error: Exception) -> Reply:
    raise TargetError(f"Agent Zero did not answer: {error!r}")


def descendants(process: Path) -> Iterator[Path]:
    for children in process.glob("task/*/children"):
        for child in children.read_text().split():
            yield Path("/proc", child)
            yield from descendants(Path("/proc", child))


def cpu_seconds(process: Path) -> float:
    user, system = (process / "stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def peak_megabytes(status: str) -> float:
    """Zero for a process that has ended, whose status lacks the line."""
    return sum(map(int, re.findall(r"VmHWM:\s*(\d+) kB", status))) * 1024 / 1e6


if __name__ == "__main__":
    main()
