"""Keeps a stranger's ids and names from acting on the terminal, or from failing to reach it."""

import sys


def printable(line: str) -> str:
    shown = "".join(character if character.isprintable() else ascii(character)[1:-1] for character in line)
    return shown.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)
