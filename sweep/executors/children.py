"""Starting a module of ours as a child process, which ends when we do."""

import os
import sys
import threading
import time
from pathlib import Path

from sweep.spec.user_code import OUR_PACKAGES


def python_command(module: str, *arguments: object) -> tuple[list[str], dict[str, str]]:
    """The command, and the variable that gives it our path, less any folder that would hide our modules or Python's."""
    needed = {f"{name}.py" for name in (*OUR_PACKAGES, *sys.stdlib_module_names)}
    places = [Path(place).absolute() for place in sys.path]
    path = [str(place) for place in places if needed.isdisjoint(file.name for file in place.glob("*.py"))]
    return [sys.executable, "-P", "-m", module, *map(str, arguments)], {"PYTHONPATH": os.pathsep.join(path)}


def end_with_parent(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.05)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
