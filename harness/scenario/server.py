"""The server's life during one scenario: started when needed, stopped, killed, settled."""

import httpx

from harness.errors import TargetError
from harness.scenario.history import Event
from harness.scenario.steps import Kill
from harness.targets.agent_zero import AgentZero
from harness.targets.host import Host
from harness.targets.session import Reply, Session

CONSOLE_LINES = 30


class Server:
    event: Event
    """The step under way, which receives what the server did."""

    def __init__(self, host: Host, agent_zero: AgentZero) -> None:
        self._host = host
        self._agent_zero = agent_zero
        self._hung = False
        self.running = False
        self.url = ""
        self.kill: Kill | None = None

    def api(self) -> AgentZero:
        """Starts the server if it is stopped, and arms the kill that the last step ordered."""
        if not self.running:
            client = self._host.start()
            self.running, self._hung, self.url = True, False, str(client.base_url)
            self._agent_zero.session = Session(client, self._agent_zero.prefix, self._explain_silence)
        if self.kill:
            self._host.kill_at_write(self.kill.write, during=self.kill.when == "during")
            self.kill = None
        return self._agent_zero

    def stop(self) -> None:
        self.running = False
        self._host.stop()

    def give_up(self) -> None:
        """What a user does when the provider hangs."""
        self._hung = True
        self.stop()

    def settle(self) -> None:
        aftermath = self._host.settle()
        self.event.console += aftermath.console
        self.event.reloaded |= aftermath.reloaded
        if aftermath.killed_at:
            self.event.killed_at = aftermath.killed_at
            self.stop()

    def _explain_silence(self, error: Exception) -> Reply:
        if isinstance(error, httpx.TimeoutException):
            self.stop()
        self.settle()
        if self._hung:
            return Reply("hung")
        if self.event.killed_at:
            return Reply("killed")
        tail = "\n".join(self.event.console.splitlines()[-CONSOLE_LINES:])
        raise TargetError(f"the server did not answer ({type(error).__name__}). Its console ends:\n{tail}")
