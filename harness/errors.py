"""The errors that end a command with exit status 2."""


class CannotTell(Exception):
    """We could not look. The message names the cause, for the user."""


class BadInput(CannotTell):
    """An option or a file that the user gave is wrong."""


class TargetError(CannotTell):
    """The target did not start, did not answer, or is of a kind that we do not know."""
