"""A provider that looks its vectors up in a table, so that a benchmark times the client and not the model."""

import time
import zlib
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

import numpy as np
import orjson
from werkzeug import Request, Response

from fakes.provider.embeddings import openai_reply
from harness.reference.embedder import unit_vectors

ROWS = 4096


class TableProvider:
    """It has no limit on a batch, because Agent Zero sends every document in one."""

    def __init__(self, width: int) -> None:
        self.table = unit_vectors(np.random.default_rng(0).normal(size=(ROWS, width)), ROWS)
        self.texts = 0
        self.seconds = 0.0

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started = time.thread_time()
        body = orjson.loads(Request(environ).get_data())
        rows = [zlib.crc32(text.encode()) % ROWS for text in body["input"]]
        reply = openai_reply(body, self.table[rows], tokens=len(rows), reordered=False)
        self.texts += len(rows)
        self.seconds += time.thread_time() - started
        return Response(reply, mimetype="application/json")(environ, start_response)
