"""A checkout with Agent Zero's shape and none of its code, whose server runs the Python that a test posts."""

import sys
import textwrap
import time
from contextlib import contextmanager
from pathlib import Path

from harness.targets.source import SourceHost

RUN_UI = """
import argparse, asyncio, json, os, socket, threading, time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import settings

background = asyncio.new_event_loop()
threading.Thread(target=background.run_forever, daemon=True).start()


def defer(coroutine):
    asyncio.run_coroutine_threadsafe(coroutine, background)


async def job_loop():
    while True:
        await asyncio.sleep(0.01)
        print("first tick")
        await asyncio.sleep(60)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        code = self.rfile.read(int(self.headers["Content-Length"]))
        names = {**globals(), "result": None}
        try:
            exec(compile(code, __file__, "exec"), names)
        except OSError as error:
            names["result"] = type(error).__name__
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(names["result"]).encode())

    def log_message(self, *arguments):
        pass


parser = argparse.ArgumentParser()
parser.add_argument("--host")
parser.add_argument("--port", type=int)
given, _ = parser.parse_known_args()
defer(job_loop())
ThreadingHTTPServer((given.host, given.port), Handler).serve_forever()
"""

SETTINGS = """
import pathlib

path = pathlib.Path("usr/settings")
READ_AT_IMPORT = path.read_text() if path.exists() else None
"""

FILES = {
    "run_ui.py": RUN_UI,
    "settings.py": SETTINGS,
    "helpers/memory.py": "class Memory:\n    index = {}\n",
    "plugins/_office/plugin.yaml": "",
    "usr/.gitkeep": "",
}


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@contextmanager
def opened(folder, files=FILES, *, python=sys.executable, provider_port=0, cold=False):
    host = SourceHost(write_files(folder, files), Path(python), provider_port=provider_port, cold=cold)
    try:
        host.open()
        yield host
    finally:
        host.close()


def inside(client, code):
    """What the code leaves in `result`, or the name of the OSError that it raises."""
    return client.post("/", content=textwrap.dedent(code)).json()


def eventually(condition, seconds=10):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True
