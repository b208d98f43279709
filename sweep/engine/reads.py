"""What users' code really reads as it runs: files, modules, libraries and environment variables.

Its source cannot tell, as any name can be computed. A read is named `file:PATH`, `library:PATH` or `variable:NAME`.
A file that the code writes is its output, and not its input: `output:PATH` cancels `file:PATH`.
"""

import os
import sys
import sysconfig
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

import wsd_core
from sweep.spec.user_code import LIBRARY_FOLDERS, OUR_PACKAGES, is_users
from wsd_core.cache import digest
from wsd_core.files import cache_folder, file_checksum

LARGEST_HASHED = 64 * 2**20
"""A larger file goes by its size and time."""

_opened: set[str] = set()
_written: set[str] = set()
_variables: set[str] = set()
_listed: set[str] = set()
_noting = False


class _NotedEnviron(type(os.environ)):  # type: ignore[misc]
    def __iter__(self) -> Iterator[str]:
        _listed.update(names := list(super().__iter__()))
        return iter(names)

    def __getitem__(self, name: str) -> str:
        if name in _listed:
            # A copy of them all, as for a child process, says nothing of which ones matter.
            _listed.remove(name)
            return super().__getitem__(name)
        frame: Any = sys._getframe(1)
        while frame.f_globals.get("__name__") in ("os", "collections.abc"):
            frame = frame.f_back
        # Libraries read many that change with every session, and would make every stored result stale.
        if is_users(frame.f_globals.get("__name__")):
            _variables.add(name)
        return super().__getitem__(name)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if _noting and event in ("open", "sqlite3.connect", "import"):
        path = arguments[1] if event == "import" else arguments[0]
        if isinstance(path, str | bytes | os.PathLike):
            is_writing = event == "open" and arguments[2] & (os.O_WRONLY | os.O_CREAT)
            (_written if is_writing else _opened).add(os.path.abspath(os.fsdecode(path)))  # noqa: PTH100


_listen = cache(lambda: sys.addaudithook(_audit))


@contextmanager
def noting_reads() -> Iterator[None]:
    global _noting
    _listen()
    before = _noting, type(os.environ)
    _noting, os.environ.__class__ = True, _NotedEnviron
    try:
        yield
    finally:
        _noting, os.environ.__class__ = before
        _listed.clear()


def take_reads() -> set[str]:
    """What was read or written since the last call."""
    found = {
        *map(_named, _opened),
        *(f"variable:{name}" for name in _variables),
        *(f"output:{file}" for file in _written),
    }
    _written.clear()
    _opened.clear()
    _variables.clear()
    return found - {""}


@cache
def _named(file: str) -> str:
    """Empty for the files of Python, of the system and of this package."""
    with suppress(ValueError):
        file = source_from_cache(file)
    path, ours = Path(file), Path(wsd_core.__file__).parents[1]
    if any(path.is_relative_to(ours / package) for package in OUR_PACKAGES):
        return ""
    for place in (path, *path.parents):
        if place.parent.name in LIBRARY_FOLDERS:
            return f"library:{place}"
    ignored = (sysconfig.get_path("stdlib"), str(cache_folder()), "/dev", "/etc", "/proc", "/sys")
    return "" if any(map(path.is_relative_to, ignored)) and not path.is_relative_to("/dev/shm") else f"file:{path}"


def inputs_among(reads: Collection[str]) -> list[str]:
    outputs = {read.replace("output:", "file:", 1) for read in reads if read.startswith("output:")}
    return [read for read in reads if read not in outputs and not read.startswith("output:")]


def fingerprint(read: str) -> str:
    """It differs once what was read has changed. A variable's value may be a secret, so only its checksum is kept."""
    kind, _, name = read.partition(":")
    if kind == "output":
        return ""
    if kind == "variable":
        return digest(os.environ.get(name))
    path = Path(name)
    try:
        status = (path / "__init__.py" if path.is_dir() else path).stat()
        is_hashed = kind == "file" and path.is_file() and status.st_size <= LARGEST_HASHED
        return file_checksum(path) if is_hashed else f"{status.st_size}@{status.st_mtime_ns}"
    except OSError:
        return "missing"
