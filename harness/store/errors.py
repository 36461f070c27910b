"""The two ways in which a store's file can fail to be read."""

from harness.errors import BadInput


class DamagedFile(Exception):
    """A file is truncated or holds garbage. That is a fact about the store, so callers report or mend it."""


class RefusedFile(BadInput):
    """A file is in a format that we do not know, is unsafe to load, or is past a limit."""
