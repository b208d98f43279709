"""A run's folder: reading it, holding it while a run writes, and archiving what would be replaced."""

import itertools
import json
import logging
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wsd_core.errors import WsdError
from wsd_core.files import PARTIAL, replacing
from wsd_core.stages import Setting

if TYPE_CHECKING:
    import pandas as pd

    from sweep.store.checkpoint import Checkpoint

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
INFO, CHECKPOINT, STUDY = "run.json", "checkpoint.sqlite", "study.journal"
TABLES = ("trials", "words", "selection", "test_words", "predictions")


@dataclass(frozen=True)
class Run:
    """A finished run. Each table is read when it is first used."""

    folder: Path
    info: dict[str, Any]
    """The contents of run.json."""

    def __repr__(self) -> str:
        return f"<Run {self.folder}: {self.info['signature']}>"

    @cached_property
    def trials(self) -> pd.DataFrame:
        return self.read("trials")

    @cached_property
    def words(self) -> pd.DataFrame:
        return self.read("words")

    @cached_property
    def selection(self) -> pd.DataFrame:
        return self.read("selection")

    @cached_property
    def test_words(self) -> pd.DataFrame:
        return self.read("test_words")

    @cached_property
    def predictions(self) -> pd.DataFrame:
        return self.read("predictions")

    @property
    def tuned_setting(self) -> Setting:
        if self.info["tuned"] is None:
            raise WsdError(f"{self.folder} has no tuned setting, since all of its settings failed.")
        return dict(self.info["tuned"])

    def read(self, table: str, **options: Any) -> pd.DataFrame:
        """A table, with `pd.read_parquet`'s options, such as `columns` and `filters`."""
        import pandas as pd

        # A later run may have taken the folder, and its tables must not pass for this one's.
        if open_run(self.folder).info != self.info:
            raise WsdError(f"{self.folder} now holds another run. This one is in archive/ beside it.")
        return pd.read_parquet(self.folder / f"{table}.parquet", **options)


def open_run(folder: str | Path) -> Run:
    """Open a finished run, of this release or any earlier one.

    Args:
        folder: What `sweep` wrote.

    Returns:
        The run, whose tables are read when they are first used.

    >>> folder = wsd.sweep({"tune": "sample-tune", "grid": {"p1": [1, 2]}}, workers=0).folder
    >>> open_run(folder).trials.p1.tolist()
    [1, 2]
    """
    folder = Path(folder)
    if not (folder / INFO).is_file():
        if (folder / CHECKPOINT).exists():
            raise WsdError(f"{folder} is an unfinished run. Run its sweep again to finish it.")
        raise WsdError(f"{folder} is not a run's folder: it has no {INFO}.")
    try:
        info = json.loads((folder / INFO).read_bytes())
        version = info["format_version"]
    except (ValueError, KeyError, TypeError) as error:
        raise WsdError(f"{folder / INFO} is damaged, or is not a run's ({error}).") from error
    if version != FORMAT_VERSION:
        raise WsdError(f"{folder} has format {version}, and this release reads {FORMAT_VERSION}. Upgrade to open it.")
    return Run(folder.absolute(), info)


def archive_folder(folder: Path) -> Path:
    """Move a folder into archive/ beside it, under a name that is not taken."""
    folder = folder.resolve()
    stem = folder.parent / "archive" / f"{folder.name}-{time.strftime('%Y%m%d-%H%M%S')}"
    stem.parent.mkdir(exist_ok=True)
    names = itertools.chain([stem], (Path(f"{stem}-{number}") for number in itertools.count(2)))
    target = next(name for name in names if not name.exists())
    folder.rename(target)
    log.info("The earlier results are now in %s.", target)
    return target


@contextmanager
def holding(folder: Path, basis: str, identity: str, fresh: bool) -> Iterator[Checkpoint]:
    """Lock the folder and make it ready for a run, archiving whatever that run would replace.

    Results per word are reused if `basis`, the data and code, is the same. The tables stay only if
    `identity`, the whole experiment, is too.
    """
    from sweep.store.checkpoint import Checkpoint

    folder = folder.resolve()
    check_replaceable(folder, [CHECKPOINT, "selection.parquet"], "wsd sweep")
    with _locked(folder):
        for leftover in folder.glob(f"{PARTIAL}*"):
            leftover.unlink()
        reusable = not fresh and (folder / CHECKPOINT).exists()
        if reusable:
            with closing(Checkpoint(folder / CHECKPOINT, basis)) as stored:
                reusable = stored.is_current
        finished = reusable and (folder / INFO).exists()
        if (finished and open_run(folder).info["identity"] != identity) or (not reusable and any(folder.glob("*"))):
            archived = archive_folder(folder)
            if reusable:
                with replacing(folder / CHECKPOINT) as scratch:
                    shutil.copyfile(archived / CHECKPOINT, scratch)
        folder.mkdir(exist_ok=True)
        with closing(Checkpoint(folder / CHECKPOINT, basis)) as checkpoint:
            yield checkpoint


def check_replaceable(folder: Path, marks: Sequence[str], command: str) -> None:
    """Refuse an --out that cannot be archived, or holds files but none of those that mark it as `command`'s."""
    if folder.exists() and not folder.is_dir():
        raise WsdError(f"{folder} is a file. Give --out a folder.")
    if Path.cwd().is_relative_to(folder.resolve()):
        raise WsdError(f"{folder} holds the current folder, and could not move to archive/. Give --out another.")
    names = {path.name for path in folder.glob("[!.]*")}
    if names and names.isdisjoint(marks):
        raise WsdError(f"{folder} holds other files than those of {command}. Give --out a new or empty folder.")


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The lock is the operating system's, so it ends with its process. It lies outside, as the folder may move."""
    from filelock import FileLock, Timeout

    folder.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder.with_name(f".{folder.name}.lock")).acquire(blocking=False)
    except Timeout:
        raise WsdError(f"{folder} is in use by another run. Wait for it, or give --out another folder.") from None
    with lock:
        yield
