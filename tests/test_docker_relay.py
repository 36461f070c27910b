"""The relay and the container's streams, with this process on both ends. These need no engine."""

import io
import json
import random
import socket
import struct
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import pytest

from harness.errors import TargetError
from harness.targets.docker import gateway as gateway_module
from harness.targets.docker.gateway import Gateway
from harness.targets.docker.streams import Streams
from harness.targets.launcher.relay import Relay
from harness.targets.launcher.wire import Wire
from harness.targets.launcher_link import LauncherLink
from tests.small_checkout import eventually


class Rig:
    """A gateway, the far end of its wire, and listeners that stand for the provider and for a server."""

    def __init__(self, stack):
        self.stack = stack
        self.provider, self.server = self.listener(), self.listener()
        near, self.far = socket.socketpair()
        self.link = LauncherLink(near.makefile("rb"), near.makefile("wb", buffering=1 << 20), lambda: "")
        self.gateway = stack.enter_context(closing(Gateway(self.link.wire, port_of(self.provider))))
        self.link.on_notice = self.gateway.hear
        self.wire = Wire(self.far.makefile("rb"), self.far.makefile("wb"))
        stack.callback(self.far.shutdown, socket.SHUT_RDWR)

    def listener(self):
        listener = self.stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        listener.settimeout(10)
        return listener

    def relay(self):
        relay = self.stack.enter_context(closing(Relay(self.wire, port=0, numbers=-1)))

        def serve():
            with suppress(EOFError):
                while True:
                    notice, parts = self.wire.receive()
                    getattr(relay, "on_" + notice.pop("op"))(*parts, **notice)

        threading.Thread(target=serve, daemon=True).start()
        return relay

    def connection(self, port, listener):
        """Both ends of a connection that is made to `port` and comes out at `listener`."""
        client = self.stack.enter_context(socket.create_connection(("127.0.0.1", port), timeout=10))
        accepted = self.stack.enter_context(listener.accept()[0])
        accepted.settimeout(10)
        return client, accepted

    def why_it_ended(self):
        with pytest.raises(TargetError) as raised:
            self.link.ask({"op": "hello"}, seconds=10)
        return str(raised.value)


@pytest.fixture
def rig():
    with ExitStack() as stack:
        yield Rig(stack)


def port_of(listener):
    return listener.getsockname()[1]


def say_all(sock, data):
    sock.sendall(data)
    sock.shutdown(socket.SHUT_WR)


def hear_all(sock):
    return b"".join(iter(lambda: sock.recv(1 << 20), b""))


@pytest.mark.parametrize("direction", ["to the server", "to the provider"])
def test_bytes_pass_unchanged_both_ways_and_each_way_ends_alone(rig, direction):
    relay = rig.relay()
    if direction == "to the server":
        client, accepted = rig.connection(rig.gateway.lead_to(port_of(rig.server)), rig.server)
    else:
        client, accepted = rig.connection(relay.port, rig.provider)
    question, answer = (random.Random(seed).randbytes(3_000_000) for seed in (1, 2))
    say_all(client, question)
    assert hear_all(accepted) == question
    say_all(accepted, answer)
    assert hear_all(client) == answer
    assert eventually(lambda: not relay.channels)


def test_a_connection_that_nobody_reads_holds_up_no_other(rig):
    relay = rig.relay()
    stuck, _ = rig.connection(relay.port, rig.provider)
    stuck.sendall(bytes(30_000_000))
    client, accepted = rig.connection(relay.port, rig.provider)
    say_all(client, b"hello")
    assert hear_all(accepted) == b"hello"


def test_a_server_that_is_gone_closes_the_connection(rig):
    rig.relay()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with socket.create_connection(
            ("127.0.0.1", rig.gateway.lead_to(port_of(deaf))), timeout=10
        ) as client:
            assert hear_all(client) == b""


def test_the_container_gets_the_provider_whatever_port_it_names(rig):
    relay = rig.relay()
    relay.far_port = port_of(rig.server)
    client, at_the_provider = rig.connection(relay.port, rig.provider)
    say_all(client, b"hello")
    assert hear_all(at_the_provider) == b"hello"


def test_a_new_scenario_cuts_the_connections_of_the_last(rig):
    client, accepted = rig.connection(rig.relay().port, rig.provider)
    rig.gateway.begin_scenario()
    assert (hear_all(client), hear_all(accepted)) == (b"", b"")


@pytest.mark.parametrize(
    ("notice", "parts"),
    [
        ({"op": "close"}, []),
        ({"op": "connect", "channel": 1}, []),
        ({"op": "connect", "channel": "-1"}, []),
        ({"op": "data", "channel": -1}, [b"a", b"b"]),
    ],
)
def test_an_unknown_notice_ends_the_link(rig, notice, parts):
    rig.wire.send(notice, parts)
    assert "a notice that the relay does not know" in rig.why_it_ended()


def test_too_many_connections_end_the_link(rig, monkeypatch):
    monkeypatch.setattr(gateway_module, "MOST_CONNECTIONS", 3)
    for number in range(4):
        rig.wire.send({"op": "connect", "channel": -1 - number})
    assert "more than 3 connections" in rig.why_it_ended()


def test_the_bytes_of_one_scenario_are_limited(rig, monkeypatch):
    monkeypatch.setattr(gateway_module, "MOST_BYTES", 1 << 20)
    data = {"op": "data", "channel": -1}, [bytes(700_000)]
    rig.gateway.hear(*data)
    rig.gateway.begin_scenario()
    rig.gateway.hear(*data)
    rig.wire.send(*data)
    assert "more than 1 MiB" in rig.why_it_ended()


@pytest.mark.parametrize("sizes", [[-1], [1 << 40], [1 << 30] * 3, [1 << 40, -(1 << 40)]])
def test_a_message_of_no_bounded_size_is_not_read(rig, sizes):
    head = json.dumps([{"op": "data", "channel": -1}, sizes]).encode()
    rig.far.sendall(b"A0C1" + struct.pack("!I", len(head)) + head)
    assert "announced a message" in rig.why_it_ended()


def test_output_is_told_from_the_log_and_silence_is_no_end():
    ours, engine = socket.socketpair()
    with ours, engine, ThreadPoolExecutor(1) as thread:
        ours.settimeout(0.001)
        streams = Streams(ours)
        output = thread.submit(io.BufferedReader(streams).read)
        with pytest.raises(TimeoutError):
            output.result(0.05)
        for stream, data in [(1, b"one "), (2, b"x" * 9000), (1, b""), (2, b"last words"), (1, b"two")]:
            frame = struct.pack("!BxxxI", stream, len(data)) + data
            engine.sendall(frame[:3])
            engine.sendall(frame[3:])
        engine.close()
        assert output.result(10) == b"one two"
        assert streams.log == (b"x" * 9000 + b"last words")[-4000:]
