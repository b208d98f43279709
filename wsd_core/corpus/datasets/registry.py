"""Where the named datasets lie on this machine, whether they are there, and reading them."""

import csv
import fnmatch
import os
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from wsd_core.corpus.assembly import Assembly, assemble
from wsd_core.corpus.datasets.catalogue import DATASETS, Dataset
from wsd_core.corpus.formats.reading import Source
from wsd_core.corpus.layout import arrange, is_key
from wsd_core.errors import WsdError, alternatives

if TYPE_CHECKING:
    from pandas import DataFrame

_HERE = Path(__file__).parent
SOURCES = _HERE / "sources.tsv"
DEFAULT_NAMES = ("s2ls", "s3ls")


class Pinned(NamedTuple):
    """A file under the data folder, and its pinned public copy."""

    path: str
    sha256: str
    repo: str
    commit: str
    repo_path: str
    transform: str
    repo_file_sha256: str


def find(name: str) -> Dataset:
    if name not in DATASETS:
        raise WsdError(f"There is no dataset named {name}. {alternatives(name, DATASETS)}")
    return DATASETS[name]


def data_folder() -> Path:
    if chosen := os.environ.get("WSD_DATA"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("wsd")


def folder_of(dataset: Dataset) -> Path:
    return data_folder() / dataset.folder if dataset.folder else _HERE / "sample"


def sources_of(dataset: Dataset) -> list[Pinned]:
    """Every file of its folder: those that loading needs, and others such as the sensemap."""
    with SOURCES.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [Pinned(**row) for row in rows if row["path"].partition("/")[0] == dataset.folder]


def files_of(dataset: Dataset, folder: Path, *, beside: bool = True) -> list[Path]:
    """The files that loading it needs, whether they are there or not."""
    names = [source.path.partition("/")[2] for source in sources_of(dataset)]
    return [
        folder / name
        for pattern in dataset.patterns + dataset.beside * beside
        for name in (fnmatch.filter(names, pattern) if "*" in pattern else [pattern])
    ]


def status(name: str) -> Literal["installed", "partial", "absent"]:
    """A suffix such as `:n` is ignored."""
    dataset = find(name.partition(":")[0])
    present = [path.is_file() for path in files_of(dataset, folder_of(dataset))]
    return "installed" if all(present) else "partial" if any(present) else "absent"


def read(dataset: Dataset, pos: str | None = None, folder: Path | None = None) -> Assembly:
    """More instances without a tag than were published mean a damaged copy."""
    folder = folder or folder_of(dataset)
    files = files_of(dataset, folder)
    command = "`make data` or " * (dataset.name in DEFAULT_NAMES) + f"`wsd data fetch {dataset.name}`"
    if missing := [path for path in files if not path.is_file()]:
        state = f"not installed in {folder}" if missing == files else f"only half there: {missing[0]} is missing"
        raise WsdError(f"{dataset.name} is {state}. Run {command}, or use `wsd data import`.")
    listed = files_of(dataset, folder, beside=False)
    layout = arrange(folder, {path: None if is_key(path) else dataset.format for path in listed})
    assembly = assemble(layout, Source(folder, dataset.encoding, pos=pos))
    untagged = [instance.id for instance in assembly.instances if not instance.senses]
    if len(untagged) > dataset.untagged:
        raise WsdError(
            f"{dataset.name}: {len(untagged):,} instances have no tag, such as {untagged[0]}. "
            f"Is the key cut short? To replace it, run `wsd data fetch {dataset.name} --force`."
        )
    return assembly._replace(language=dataset.language)


def list_datasets() -> DataFrame:
    """List the registered datasets.

    Returns:
        A row per dataset: its `name`, whether it is installed (`status`), its `language`, its published numbers
        of `train` and `test` instances, its official `measure`, its `title`, and whose work it is (`credit`).

    >>> list_datasets().set_index("name").loc["sample-tune", "status"]
    'installed'
    """
    import pandas as pd

    rows = [
        (row.name, status(row.name), row.language, *row.counts, row.measure, row.title, row.credit)
        for row in DATASETS.values()
    ]
    return pd.DataFrame(rows, columns=["name", "status", "language", "train", "test", "measure", "title", "credit"])
