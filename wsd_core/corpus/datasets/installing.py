"""Installing datasets, from their pinned public copies or from one that the user has. All files land, or none."""

import gzip
import hashlib
import io
import logging
import os
import zipfile
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from wsd_core.corpus.datasets import registry
from wsd_core.corpus.datasets.catalogue import Dataset
from wsd_core.corpus.datasets.registry import Pinned
from wsd_core.corpus.decoding import read_text
from wsd_core.corpus.formats import format_of
from wsd_core.corpus.formats.reading import Source
from wsd_core.corpus.layout import corpus_files, is_key, split_named
from wsd_core.errors import WsdError
from wsd_core.files import check_not_input, replacing

log = logging.getLogger(__name__)


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def check_counts(dataset: Dataset, folder: Path) -> None:
    """Raise unless the folder holds the published numbers of tagged instances."""
    splits = Counter(instance.split for instance in registry.read(dataset, folder=folder).instances if instance.senses)
    found = splits["train"], splits["test"]
    if found != dataset.counts:
        raise WsdError(
            f"{dataset.name} has {dataset.counts[0]:,} training and {dataset.counts[1]:,} test instances, "
            f"but these files hold {found[0]:,} and {found[1]:,}. Get a complete copy."
        )


def wanted_sources(dataset: Dataset) -> list[Pinned]:
    """The files that are missing. If the dataset fails its check, also those unlike the pinned copies."""
    root = registry.data_folder()
    sources = registry.sources_of(dataset)
    missing = [source for source in sources if not (root / source.path).is_file()]
    differing = [
        source
        for source in sources
        if source not in missing and checksum((root / source.path).read_bytes()) != source.sha256
    ]
    try:
        if differing:
            check_counts(dataset, registry.folder_of(dataset))
    except WsdError:
        return missing + differing
    return missing


def _check_replaceable(sources: Iterable[Pinned], force: bool, inputs: Iterable[Path] = ()) -> None:
    for path in (registry.data_folder() / source.path for source in sources):
        check_not_input(path, inputs)
        if path.exists() and not force:
            raise WsdError(
                f"{path}: is not the published file, and the dataset does not read whole with it. "
                "Pass --force to replace it. The old file is then kept beside the new one."
            )


def install(dataset: Dataset, contents: dict[Pinned, bytes]) -> Path:
    """Write files that have all arrived and been checked, and return the dataset's folder."""
    for source, content in contents.items():
        path = registry.data_folder() / source.path
        with replacing(path) as scratch:
            scratch.write_bytes(content)
            if path.exists():
                kept = path.replace(path.with_name(f".replaced-{checksum(path.read_bytes())[:8]}-{path.name}"))
                log.warning("%s was replaced. The old file is kept as %s.", path, kept.name)
    log.info("%s: %s. Credit: %s.", dataset.name, dataset.title, dataset.credit)
    return registry.folder_of(dataset)


_HOST = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 30
RETRIES = 3


def fetch(names: Iterable[str] = registry.DEFAULT_NAMES, *, force: bool = False) -> list[Path]:
    """Download the files that registered datasets lack into `$WSD_DATA`, and check them.

    Args:
        names: The datasets, as `list_datasets` names them. One that is already installed is left alone.
        force: Whether to replace the files of a damaged copy. Each is kept beside the new one, as `.replaced-*`.

    Returns:
        Each dataset's folder.

    >>> [folder.name for folder in fetch(["sample-tune"])]
    ['sample']
    """
    datasets = [registry.find(name.partition(":")[0]) for name in ([names] if isinstance(names, str) else names)]
    folders = []
    for dataset in datasets:
        wanted = wanted_sources(dataset)
        _check_replaceable(wanted, force)
        # Nothing lands before all has arrived, so a lost connection leaves no half of a corpus.
        with TemporaryDirectory() as downloads:
            contents = {source: _unpacked(source, _download(source, downloads)) for source in wanted}
        folders.append(install(dataset, contents))
    return folders


def _address(source: Pinned) -> str:
    host = os.environ.get("WSD_DATA_MIRROR", _HOST).rstrip("/")
    return f"{host}/{source.repo}/{source.commit}/{quote(source.repo_path.partition('!')[0])}"


def _download(source: Pinned, folder: str) -> bytes:
    """An archive that holds several files is downloaded to the folder once."""
    import pooch
    from requests import RequestException

    from wsd_core.progress import progress_bar

    address = _address(source)
    name = f"{source.repo_file_sha256[:8]}/{address.rpartition('/')[2]}"
    shelf = pooch.Pooch(folder, "", {name: source.repo_file_sha256}, {name: address}, retry_if_failed=RETRIES)
    try:
        # pooch sets the bar's total, but takes a bar without one for none.
        with progress_bar(1, desc=Path(source.path).name, unit="B", unit_scale=True) as bar:
            downloader = pooch.HTTPDownloader(progressbar=bar, chunk_size=2**16, timeout=_TIMEOUT_SECONDS)
            return Path(shelf.fetch(name, downloader=downloader)).read_bytes()
    except RequestException as error:
        problem = str(error)
    except ValueError:
        problem = "it has the wrong checksum, so it was discarded"
    raise WsdError(f"Could not download {address}: {problem}. Try again, or install a copy with `wsd data import`.")


def _unpacked(source: Pinned, content: bytes) -> bytes:
    if source.transform == "gunzip":
        return gzip.decompress(content)
    if source.transform == "unzip":
        return zipfile.ZipFile(io.BytesIO(content)).read(source.repo_path.partition("!")[2])
    return content


def import_dataset(name: str, folder: Path | str, *, force: bool = False) -> Path:
    """Install a registered dataset from your own copy. Nothing is copied unless its counts are the published ones.

    Args:
        name: The dataset, such as "s2ls".
        folder: Where its archives were unpacked. Its files may lie at any depth.
        force: Whether to replace the files of a damaged copy. Each is kept beside the new one, as `.replaced-*`.

    Returns:
        The dataset's folder under `$WSD_DATA`.

    >>> import_dataset("s2ls", "no-such-folder")
    Traceback (most recent call last):
    wsd_core.errors.WsdError: no-such-folder: is no folder. Unpack the archives into one, and name that.
    """
    dataset, folder = registry.find(name), Path(folder).expanduser()
    if not dataset.folder:
        raise WsdError(f"{name} comes with the package, so there is nothing to import.")
    if not folder.is_dir():
        raise WsdError(f"{folder}: is no folder. Unpack the archives into one, and name that.")
    files, root = corpus_files(folder), registry.data_folder()
    needed = registry.files_of(dataset, registry.folder_of(dataset))
    chosen = {}
    for source in registry.sources_of(dataset):
        is_needed = root / source.path in needed
        names = Path(source.path).name, Path(source.repo_path).name
        named = [path for path in files if path.name.removesuffix(".gz") in names]
        if is_needed and not named:
            named = [path for path in files if _plays_part(path, folder, source, dataset)]
        if is_needed and not named:
            raise WsdError(
                f"{folder}: holds nothing like {Path(source.path).name}. "
                "Unpack the training data, the test data and the key into this folder."
            )
        if named:
            chosen[source] = max(named, key=lambda path: _likeness(path, source))
    contents = {source: _content(path, source, dataset) for source, path in chosen.items()}
    _check(dataset, contents, folder)
    wanted = [source for source in wanted_sources(dataset) if source in chosen]
    changed = {source: contents[source] for source in wanted if not _holds(root / source.path, contents[source])}
    _check_replaceable(changed, force, chosen.values())
    return install(dataset, changed)


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def _plays_part(path: Path, folder: Path, source: Pinned, dataset: Dataset) -> bool:
    """Whether a file of another name could be the dataset's key, or its one training or test file."""
    split, wanted = split_named(path.relative_to(folder)), split_named(Path(source.path))
    if is_key(Path(source.path)):
        return is_key(path) and split != "train"
    is_only_one = not any("*" in pattern for pattern in dataset.patterns)
    with suppress(WsdError):
        return is_only_one and split is not None and split == wanted and format_of(Source(path)) is dataset.format
    return False


def _likeness(path: Path, source: Pinned) -> tuple[bool, float]:
    """An archive of several tasks has a `key` in each task's folder."""
    tail = "/".join(path.parts[-3:])
    similarity = max(SequenceMatcher(a=tail, b=known).ratio() for known in (source.path, source.repo_path))
    return checksum(path.read_bytes()) == source.sha256, similarity


def _content(path: Path, source: Pinned, dataset: Dataset) -> bytes:
    """The pinned file as it is; any other in the encoding that the dataset is read with."""
    content = path.read_bytes()
    if checksum(content) == source.sha256:
        return content
    return read_text(path, compose=False).encode(dataset.encoding, "xmlcharrefreplace")


def _check(dataset: Dataset, contents: dict[Pinned, bytes], origin: Path) -> None:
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
