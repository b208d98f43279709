"""Putting a dataset's files in place: all of them or none, and never over a file that may be wanted."""

import hashlib
import logging
from collections import Counter
from pathlib import Path

from wsd_core.corpus import registry
from wsd_core.corpus.datasets import Dataset
from wsd_core.corpus.registry import Source
from wsd_core.errors import WsdError
from wsd_core.files import replacing

log = logging.getLogger(__name__)


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def check_counts(dataset: Dataset, folder: Path) -> None:
    """Raise unless the folder holds the published numbers of instances, all of them tagged."""
    splits = Counter(instance.split for instance in registry.read(dataset, folder=folder).instances)
    found = splits["train"], splits["test"]
    if found != dataset.counts:
        raise WsdError(
            f"{dataset.name} has {dataset.counts[0]:,} training and {dataset.counts[1]:,} test instances, "
            f"but these files hold {found[0]:,} and {found[1]:,}. Get a complete copy."
        )


def wanted_sources(dataset: Dataset) -> list[Source]:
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


def install(dataset: Dataset, contents: dict[Source, bytes]) -> Path:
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
