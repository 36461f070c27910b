"""Leaves out work of the standard library's that can have no effect here."""

import contextlib
import functools
import inspect
import logging
import ssl
from typing import Any


def install_shortcuts() -> None:
    _load_no_certificates()
    _keep_unchanged_log_levels()
    _remember_builtin_signatures()


def _load_no_certificates() -> None:
    """Every HTTP client loads them, but neither the provider nor the server speaks TLS."""
    for method in ("load_verify_locations", "set_default_verify_paths"):
        setattr(ssl.SSLContext, method, lambda *_, **__: None)


def _keep_unchanged_log_levels() -> None:
    """Setting a level visits all of the libraries' loggers, and is done before each call to a model."""
    set_level = logging.Logger.setLevel

    def set_new_level(logger: logging.Logger, level: Any) -> None:
        if level != logger.level:
            set_level(logger, level)

    logging.Logger.setLevel = set_new_level  # type: ignore[assignment, method-assign]


def _remember_builtin_signatures() -> None:
    """pydantic asks for one for each `default_factory=list`, and parsing it copies `sys.modules`."""
    parse = vars(inspect)["_signature_fromstr"]
    remembered = functools.cache(parse)

    def parse_once(cls: type, subject: Any, *args: Any, **kwargs: Any) -> Any:
        return (remembered if isinstance(subject, type) else parse)(cls, subject, *args, **kwargs)

    vars(inspect)["_signature_fromstr"] = parse_once
    with contextlib.suppress(ValueError):
        inspect.signature(list)
