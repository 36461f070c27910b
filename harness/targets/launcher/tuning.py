"""Makes forked servers quick. None of it applies with --cold."""

import gc
import sys

from .layout import Layout


def install(layout: Layout) -> None:
    pass


def before_fork() -> None:
    gc.freeze()


def after_fork() -> None:
    gc.enable()
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()
