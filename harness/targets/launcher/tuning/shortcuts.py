"""Leaves out work of libraries that can have no effect here."""

import contextlib
import functools
import inspect
import logging
import ssl
from types import ModuleType
from typing import Any

from ..import_hooks import after_import


def install_shortcuts() -> None:
    _load_no_certificates()
    _keep_unchanged_log_levels()
    _remember_builtin_signatures()
    after_import("openai._models", _pass_floats_through)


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


def _pass_floats_through(models: ModuleType) -> None:
    """OpenAI's client inspects the type of each component of each vector, and then keeps it as it is."""
    construct = vars(models).get("construct_type")
    if construct is None:
        return

    def construct_unless_float(*, value: Any, type_: Any, **options: Any) -> Any:
        if type_ is float and type(value) is float:
            return value
        return construct(value=value, type_=type_, **options)

    vars(models)["construct_type"] = construct_unless_float
