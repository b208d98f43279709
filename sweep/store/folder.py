"""A run's folder: reading it, holding it while a run writes, and archiving what would be replaced."""

import errno
import itertools
import json
import logging
import shutil
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sweep.store import upgrade
from wsd_core.errors import WsdError
from wsd_core.files import PARTIAL, check_not_input
from wsd_core.stages import Setting, as_value, parse_value

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

FORMAT_VERSION = 2
INFO, CHECKPOINT, STUDY = "run.json", "checkpoint.sqlite", "study.journal"
TABLES = ("trials", "words", "selection", "test_words", "predictions", "seeds")
RESULTS = (*(f"{table}.parquet" for table in TABLES), STUDY)
REPORT, FIGURES = "report.html", ("similarity", "parameters", "hubs", "tuning-against-test", "seeds", "race")
OURS = (INFO, *RESULTS, CHECKPOINT, REPORT, *(f"figures/{name}.{kind}" for name in FIGURES for kind in ("png", "pdf")))
"""All that a run and its report write in their folder. Whatever else is there is the user's, and stays."""


@dataclass(frozen=True)
class Run:
    """A finished run. Each table is a DataFrame that is read when it is first used.

    Args:
        folder: Where it lies.
        info: The contents of run.json, in the shape of the present format.
    """

    folder: Path
    info: dict[str, Any]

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

    @cached_property
    def seeds(self) -> pd.DataFrame:
        return self.read("seeds")

    @property
    def tuned_setting(self) -> Setting:
        if self.info["tuned"] is None:
            raise WsdError(f"{self.folder} has no tuned setting, since all of its settings failed.")
        return {name: as_value(value) for name, value in self.info["tuned"].items()}

    def setting(self, trial: int) -> Setting:
        """A trial's values as the system got them, whatever their columns' names and types."""
        import pandas as pd

        setting = {}
        for name, column in self.info["columns"].items():
            value = self.trials[name][trial]
            value = column["default"] if pd.isna(value) else parse_value(value) if column["is_text"] else value
            setting[column["parameter"]] = as_value(value)
        return setting

    def read(self, table: str, **options: Any) -> pd.DataFrame:
        """A table, with `pd.read_parquet`'s options, such as `columns` and `filters`."""
        import pandas as pd
        import pyarrow as pa
        import pyarrow.parquet as pq

        # A later run may have taken the folder, and its tables must not pass for this one's.
        if open_run(self.folder).info != self.info:
            raise WsdError(f"{self.folder} now holds another run. This one is in archive/ beside it.")
        path = self.folder / f"{table}.parquet"
        try:
            if self.info["format_version"] == 1:
                return pd.read_parquet(upgrade.table_of_format_1(path, self.info), **options)
            return pd.read_parquet(path, **options)
        except (pa.ArrowException, OSError) as error:
            # Not the fault of the options, if the file cannot be read without them either.
            with suppress(pa.ArrowException, OSError):
                pq.read_table(path)
                raise WsdError(f"{path}: {error}") from error
            raise WsdError(
                f"{path} is missing or damaged. Remove it, and run its sweep again to rebuild it."
            ) from error

    def is_whole(self) -> bool:
        """Whether every result is there, at the size at which it was written."""
        sizes = self.info.get("sizes", {})
        return all(
            (self.folder / name).is_file() and (self.folder / name).stat().st_size == sizes.get(name)
            for name in RESULTS
        )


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
    if version not in (1, FORMAT_VERSION):
        raise WsdError(f"{folder} has format {version}, and this release reads {FORMAT_VERSION}. Upgrade to open it.")
    return Run(folder.absolute(), upgrade.info_of_format_1(info) if version == 1 else info)


def archive_files(folder: Path, names: Iterable[str | Path], copied: Collection[str] = ()) -> None:
    """Move those of these relative paths that exist to a new folder in archive/ beside `folder`, or copy them."""
    folder = folder.resolve()
    if not (present := [name for name in names if (folder / name).is_file()]):
        return
    stem = folder.parent / "archive" / f"{folder.name}-{time.strftime('%Y%m%d-%H%M%S')}"
    targets = itertools.chain([stem], (Path(f"{stem}-{number}") for number in itertools.count(2)))
    target = next(name for name in targets if not name.exists())
    for name in present:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copy if name in copied else shutil.move)(folder / name, target / name)
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):
                (folder / parent).rmdir()
    log.info("The earlier results are now in %s.", target)


def check_replaceable(folder: Path, marks: Sequence[str], command: str) -> None:
    """Refuse an --out that holds files, but none of those that mark it as `command`'s."""
    if folder.exists() and not folder.is_dir():
        raise WsdError(f"{folder} is a file. Give --out a folder.")
    names = {path.name for path in folder.glob("[!.]*")}
    if names and names.isdisjoint(marks):
        raise WsdError(f"{folder} holds other files than those of {command}. Give --out a new or empty folder.")


@contextmanager
def holding(folder: Path, inputs: Sequence[Path]) -> Iterator[None]:
    """Lock a folder that a run may write to. The lock is the operating system's, so it ends with its process."""
    from filelock import FileLock, SoftFileLock, Timeout

    check_replaceable(folder, [CHECKPOINT, *([INFO] if (folder / "selection.parquet").exists() else [])], "wsd sweep")
    for name in OURS:
        check_not_input(folder / name, [file for file in inputs if not file.is_dir()])
    folder = folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    path = folder.with_name(f".{folder.name}.lock")
    try:
        try:
            lock = FileLock(path).acquire(blocking=False)
        except OSError as error:
            if error.errno not in (errno.ENOLCK, errno.EOPNOTSUPP):
                raise
            # A network disk with no lock service. A file that names its process stands in.
            lock = SoftFileLock(path := path.with_suffix(".held")).acquire(blocking=False)
    except Timeout:
        raise WsdError(f"{folder} is in use by another run ({path}). Wait for it, or give --out another.") from None
    with lock:
        for leftover in folder.glob(f"{PARTIAL}[0-9]*"):
            if leftover.name.endswith(OURS):
                leftover.unlink()
        yield
