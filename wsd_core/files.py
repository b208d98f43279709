"""Writing a file so that nobody ever finds half of it, and nothing of the user's is lost."""

import filecmp
import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from wsd_core.errors import WsdError

PARTIAL = ".partial-"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block has succeeded."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f"{PARTIAL}{os.getpid()}-{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        # A failed write, as on a full disk, does not say which file it was.
        if error.errno and not error.filename:
            error.filename = str(path)
        raise
    finally:
        scratch.unlink(missing_ok=True)


def check_not_input(path: Path, inputs: Iterable[str | Path]) -> None:
    """Refuse an output that is one of these files, or a file in one of these folders, however either is spelt."""
    if path.is_dir():
        raise WsdError(f"{path} is a folder. Name a file to write.")
    if not path.exists():
        return
    places = [path, *path.resolve().parents]
    for source in (Path(source).expanduser() for source in inputs):
        if source.exists() and any(map(source.samefile, places)):
            raise WsdError(f"{path} is part of the input {source}, so it cannot be the output. Choose another name.")


@contextmanager
def writing(
    path: Path, *, inputs: Iterable[str | Path] = (), force: bool = False, renewable: bool = False
) -> Iterator[Path]:
    """As `replacing`, for an output that the user named. It never replaces one of `inputs`.

    A file with other content is replaced only with `force`, unless the output is `renewable` and the file is
    still just as we last wrote it.
    """
    check_not_input(path, inputs)
    with replacing(path) as scratch:
        yield scratch
        is_free = force or not path.exists() or filecmp.cmp(path, scratch, shallow=False)
        if not is_free and not (renewable and is_unedited(path)):
            raise WsdError(f"{path}: exists, with other content. Choose another name, or pass --force.")
    if renewable:
        with suppress(OSError), replacing(_receipt(path)) as receipt:
            receipt.write_text(file_checksum(path))


def is_unedited(path: Path) -> bool:
    """Whether this is a renewable output, just as we last wrote it."""
    try:
        return _receipt(path).read_text() == file_checksum(path)
    except OSError:
        return False


def cache_folder() -> Path:
    return Path(os.environ.get("WSD_CACHE") or platformdirs.user_cache_dir("wsd")).expanduser()


def _receipt(path: Path) -> Path:
    """Where the checksum of what we wrote at `path` is kept."""
    return cache_folder() / "written" / hashlib.sha256(bytes(path.resolve())).hexdigest()


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
