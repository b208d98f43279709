"""Downloading datasets from their pinned public copies."""

import gzip
import hashlib
import io
import logging
import os
import zipfile
from collections.abc import Iterable
from functools import cache
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

from wsd_core.corpus import limits, registry
from wsd_core.corpus.registry import Source
from wsd_core.errors import WsdError
from wsd_core.files import replacing

log = logging.getLogger(__name__)

_HOST = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 30


def fetch(names: Iterable[str] = ("s2ls", "s3ls")) -> list[Path]:
    """Install datasets under `$WSD_DATA`, and return their folders. Files that are there already are kept."""
    datasets = [registry.find(name) for name in ([names] if isinstance(names, str) else names)]
    download = cache(_download)
    root = registry.data_folder()
    for dataset in datasets:
        log.info("%s: %s. Credit: %s.", dataset.name, dataset.title, dataset.credit)
        # Nothing lands before all has arrived, so a lost connection leaves no half of a corpus.
        contents = {
            source.path: _unpacked(source, download(_address(source), source.repo_file_sha256))
            for source in registry.sources()
            if source.path.startswith(f"{dataset.folder}/") and not (root / source.path).exists()
        }
        for path, content in contents.items():
            with replacing(root / path) as scratch:
                scratch.write_bytes(content)
    return [registry.folder_of(dataset) for dataset in datasets]


def _address(source: Source) -> str:
    host = os.environ.get("WSD_DATA_MIRROR", _HOST).rstrip("/")
    return f"{host}/{source.repo}/{source.commit}/{quote(source.repo_path.partition('!')[0])}"


def _download(address: str, sha256: str) -> bytes:
    try:
        with urlopen(address, timeout=_TIMEOUT_SECONDS) as response:
            content = response.read(limits.MAX_FILE_BYTES)
    except (OSError, HTTPException, ValueError) as error:
        raise WsdError(
            f"Could not download {address}: {error}. Try again, or install a copy with `wsd data import`."
        ) from None
    if hashlib.sha256(content).hexdigest() != sha256:
        raise WsdError(f"{address}: the download has the wrong checksum, and was discarded. Try again.")
    return content


def _unpacked(source: Source, content: bytes) -> bytes:
    if source.transform == "gunzip":
        return gzip.decompress(content)
    if source.transform == "unzip":
        return zipfile.ZipFile(io.BytesIO(content)).read(source.repo_path.partition("!")[2])
    return content
