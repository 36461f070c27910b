"""Has Linux itself refuse writes outside a folder and the start of any program.

Audit hooks see only what Python does. This also binds native code, and root. Without Landlock (macOS, Linux
before 5.19, or a kernel that has it switched off) the hooks stand alone.
"""

import ctypes
import os
import struct
import sys

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = 1
_PATH_BENEATH = 1
_SET_NO_NEW_PRIVILEGES = 38

_EXECUTE = 1 << 0
_WRITE_FILE = 1 << 1
_CHANGE_FOLDER = sum(1 << bit for bit in range(4, 14))
"""Removing, making and moving entries of each kind."""
_TRUNCATE = 1 << 14


def version() -> int:
    """Of the kernel's Landlock, or 0 if there is none that lets files move between folders."""
    found = _call(_CREATE_RULESET, None, 0, _ASK_VERSION) if sys.platform == "linux" else 0
    return found if found >= 2 else 0


def confine(folder: str) -> None:
    """Binds the calling thread and all that it starts, so call it before there are other threads."""
    if sys.platform != "linux" or not (abi := version()):
        return
    write = _WRITE_FILE | (_TRUNCATE if abi >= 3 else 0)
    ruleset = _checked(_call(_CREATE_RULESET, struct.pack("=Q", _EXECUTE | write | _CHANGE_FOLDER), 8, 0))
    # A lock from multiprocessing is a file in /dev/shm for a moment.
    allowed = {folder: write | _CHANGE_FOLDER, "/dev/shm": write | _CHANGE_FOLDER, os.devnull: write}
    for path in filter(os.path.exists, allowed):
        place = os.open(path, os.O_PATH)
        _checked(_call(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", allowed[path], place), 0))
        os.close(place)
    _checked(
        ctypes.CDLL(None, use_errno=True).prctl(*map(ctypes.c_ulong, (_SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)))
    )
    _checked(_call(_RESTRICT_SELF, ruleset, 0))
    os.close(ruleset)


def _call(*arguments: int | bytes | None) -> int:
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    return int(ctypes.CDLL(None, use_errno=True).syscall(*words))


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), "Landlock: " + os.strerror(ctypes.get_errno()))
    return result
