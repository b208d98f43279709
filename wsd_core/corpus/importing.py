"""Installing a dataset from a copy that the user has, in whatever layout its archive unpacked to."""

from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from tempfile import TemporaryDirectory

from wsd_core.corpus import registry
from wsd_core.corpus.datasets import Dataset
from wsd_core.corpus.decoding import read_text
from wsd_core.corpus.formats import format_of
from wsd_core.corpus.installing import check_counts, checksum, install, wanted_sources
from wsd_core.corpus.layout import is_key, split_named, visible_files
from wsd_core.corpus.registry import Source
from wsd_core.errors import WsdError


def import_dataset(name: str, folder: Path | str) -> Path:
    """Find a dataset's files at any depth under `folder`, check their counts, and copy them to `$WSD_DATA`."""
    dataset, folder = registry.find(name), Path(folder).expanduser()
    if not dataset.folder:
        raise WsdError(f"{name} comes with the package, so there is nothing to import.")
    if not folder.is_dir():
        raise WsdError(f"{folder}: is no folder. Unpack the archives into one, and name that.")
    files, root = visible_files(folder), registry.data_folder()
    needed = registry.files_of(dataset, registry.folder_of(dataset))
    contents = {}
    for source in registry.sources_of(dataset):
        is_needed = root / source.path in needed
        named = [path for path in files if path.name.removesuffix(".gz") == Path(source.path).name]
        if is_needed and not named:
            named = [path for path in files if _plays_part(path, folder, source, dataset)]
        if is_needed and not named:
            raise WsdError(
                f"{folder}: holds nothing like {Path(source.path).name}. "
                "Unpack the training data, the test data and the key into this folder."
            )
        if named:
            contents[source] = _content(max(named, key=lambda path: _likeness(path, source)), source, dataset)
    _check(dataset, contents, folder)
    return install(dataset, {source: contents[source] for source in wanted_sources(dataset) if source in contents})


def _plays_part(path: Path, folder: Path, source: Source, dataset: Dataset) -> bool:
    """Whether a file of another name could be a Senseval dataset's training file, test file or key."""
    split, wanted = split_named(path.relative_to(folder)), split_named(Path(source.path))
    if is_key(Path(source.path)):
        return is_key(path) and split != "train"
    with suppress(WsdError):
        return split is not None and split == wanted and format_of(path) == dataset.format == "senseval"
    return False


def _likeness(path: Path, source: Source) -> tuple[bool, float]:
    """An archive of several tasks has a `key` in each task's folder."""
    tail = "/".join(path.parts[-3:])
    similarity = max(SequenceMatcher(a=tail, b=known).ratio() for known in (source.path, source.repo_path))
    return checksum(path.read_bytes()) == source.sha256, similarity


def _content(path: Path, source: Source, dataset: Dataset) -> bytes:
    """The pinned file as it is; any other in the encoding that the dataset is read with."""
    content = path.read_bytes()
    if checksum(content) == source.sha256:
        return content
    return read_text(path, compose=False).encode(dataset.encoding, "xmlcharrefreplace")


def _check(dataset: Dataset, contents: dict[Source, bytes], origin: Path) -> None:
    with TemporaryDirectory() as scratch:
        for source, content in contents.items():
            path = Path(scratch, source.path)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        staged = Path(scratch, dataset.folder)
        try:
            check_counts(dataset, staged)
        except WsdError as error:
            raise WsdError(f"Nothing was imported from {origin}. {str(error).replace(f'{staged}/', '')}") from None
