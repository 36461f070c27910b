"""The fake's server. In the image this file lies at the root of the checkout, as Agent Zero's does."""

from argparse import ArgumentParser
from pathlib import Path

import httpx

from fakes.agent_zero.app import App
from fakes.agent_zero.container.memory import Memory
from fakes.agent_zero.folders import Folders
from fakes.agent_zero.modelled import ModelledMemory
from fakes.agent_zero.traits import NEWEST
from fakes.serving import LoopbackServer


def main() -> None:
    parser = ArgumentParser()
    parser.add_argument("--port", type=int, required=True)
    port = parser.parse_known_args()[0].port
    folders, client = Folders(Path(__file__).parent, NEWEST), httpx.Client(timeout=None, trust_env=False)
    app = App(folders, NEWEST, ModelledMemory(folders, NEWEST, client, print), client, print)
    app.on_reload = Memory.reload
    LoopbackServer(app, port).thread.join()


if __name__ == "__main__":
    main()
