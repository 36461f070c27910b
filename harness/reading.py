"""Reading the files that users write, with errors that name the file and the place."""

from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from harness.errors import BadInput

MEBIBYTE = 2**20


def read_bounded(path: Path, mebibytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(mebibytes * MEBIBYTE + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    if len(data) > mebibytes * MEBIBYTE:
        raise BadInput(f"{path}: larger than the limit of {mebibytes} MiB")
    return data


def first_mistake(error: ValidationError) -> ErrorDetails:
    """A misspelt key comes before the key that it leaves missing."""
    return min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")


def explain(error: ValidationError) -> str:
    first = first_mistake(error)
    place = ".".join(str(part) for part in first["loc"])
    if first["type"] == "value_error":
        message = str(first["ctx"]["error"])
    elif first["type"] == "extra_forbidden":
        message = "unknown key"
    else:
        message = first["msg"]
    return f"{place}: {message}" if place else message
