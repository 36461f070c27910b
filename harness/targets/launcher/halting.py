"""Kills a child process, and tells a kill from a death that came first."""

import os
import signal


def halt_child(pid: int) -> int | None:
    """Its exit status if it had ended by itself. Otherwise None, and it is still to be waited for."""
    # Once stopped it can write nothing more, so nobody need wait while its memory is freed.
    os.kill(pid, signal.SIGSTOP)
    _, status = os.waitpid(pid, os.WUNTRACED)
    if not os.WIFSTOPPED(status):
        return os.waitstatus_to_exitcode(status)
    os.kill(pid, signal.SIGKILL)
    return None


def describe_exit(status: int | None) -> str:
    if status is None:
        return "stopped answering"
    return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"
