"""Starting a module of ours as a child process, which ends when we do."""

import os
import sys
import threading
import time
from pathlib import Path

from sweep.spec.user_code import OUR_PACKAGES


def python_command(module: str, *arguments: object) -> tuple[list[str], dict[str, str]]:
    """The command, and the variable that gives it our path, less any folder whose sweep.py would hide our package."""
    path = [
        str(Path(place).absolute())
        for place in sys.path
        if not any(Path(place, f"{name}.py").exists() for name in OUR_PACKAGES)
    ]
    return [sys.executable, "-P", "-m", module, *map(str, arguments)], {"PYTHONPATH": os.pathsep.join(path)}


def end_with_parent(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.05)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
