"""What lies where in a launcher's scratch folder."""

import os

from .code_files import DATA_FOLDERS


class Layout:
    def __init__(self, scratch: str) -> None:
        self.scratch = scratch
        self.pristine = os.path.join(scratch, "pristine")
        """The code as it was copied, which no server may change."""
        self.root = os.path.join(scratch, "a0")
        self.home = os.path.join(scratch, "home")
        self.temporary = os.path.join(scratch, "tmp")
        self.models = os.path.join(scratch, "models")
        self.console = os.path.join(scratch, "console")
        self.code_changed = os.path.join(scratch, "code-changed")
        """Exists once something has been written among the code."""

    def is_code(self, path: str) -> bool:
        """Whether a real path is in the installation but is neither data nor compiled bytecode."""
        if not path.startswith(self.root + os.sep):
            return False
        steps = path[len(self.root) + 1 :].split(os.sep)
        return steps[0] not in (*DATA_FOLDERS, ".env") and "__pycache__" not in steps

    def note_write(self, path: str) -> None:
        if self.is_code(path):
            os.close(os.open(self.code_changed, os.O_CREAT | os.O_WRONLY))
