"""The harness's end of the relay, which believes nothing that the container sends."""

from harness.targets.launcher.relay import Relay
from harness.targets.launcher.wire import Header, Wire

MOST_CONNECTIONS = 256
MOST_BYTES = 1 << 30
"""In one scenario. Replies and the provider's log are held in memory, so this bounds them."""

# What a notice and a connection cost us beyond their bytes, so that a flood of empty ones ends too.
_NOTICE_BYTES = 1 << 8
_CONNECTION_BYTES = 1 << 14


class Gateway:
    def __init__(self, wire: Wire, provider_port: int) -> None:
        self._relay = Relay(wire, port=0, numbers=1)
        self._provider_port = provider_port
        self._spent = 0

    def lead_to(self, server_port: int) -> int:
        """The port here whose connections now go to that one in the container."""
        self._relay.far_port = server_port
        return self._relay.port

    def begin_scenario(self) -> None:
        self._relay.cut_connections()
        self._spent = 0

    def close(self) -> None:
        self._relay.close()

    def hear(self, notice: Header, parts: list[bytes]) -> None:
        """Raises ValueError, which ends the link, for anything that our launcher would not send."""
        self._spent += _NOTICE_BYTES + sum(map(len, parts))
        if self._spent > MOST_BYTES:
            raise ValueError(f"it sent more than {MOST_BYTES >> 20} MiB over HTTP in one scenario")
        match notice, parts:
            case {"op": "data", "channel": int(channel)}, [data]:
                self._relay.on_data(data, channel)
            case {"op": "end", "channel": int(channel)}, []:
                self._relay.on_end(channel)
            case {"op": "connect", "channel": int(channel)}, [] if self._is_theirs_to_open(channel):
                if len(self._relay.channels) >= MOST_CONNECTIONS:
                    raise ValueError(f"it opened more than {MOST_CONNECTIONS} connections at once")
                self._spent += _CONNECTION_BYTES
                self._relay.on_connect(channel, self._provider_port)  # Whatever port it asked for.
            case _:
                raise ValueError("it sent a notice that the relay does not know")

    def _is_theirs_to_open(self, channel: int) -> bool:
        return channel < 0 and channel not in self._relay.channels
