"""Writing a file so that nobody ever finds half of it."""

import filecmp
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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


def check_nothing_lost(path: Path, new: Path, force: bool) -> None:
    """Refuse, without `force`, to put `new` in the place of a user's file that differs from it."""
    if path.exists() and not force and not filecmp.cmp(path, new, shallow=False):
        raise WsdError(f"{path}: exists, with other content. Choose another name, or pass --force.")
