"""Keeps a stranger's ids and names from acting on the terminal."""


def printable(line: str) -> str:
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in line)
