"""Downloading datasets from their pinned public copies."""

import gzip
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

from wsd_core.corpus import registry
from wsd_core.corpus.installing import checksum, install, wanted_sources
from wsd_core.corpus.registry import Source
from wsd_core.errors import WsdError

log = logging.getLogger(__name__)

_HOST = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 30


def fetch(names: Iterable[str] = registry.DEFAULT_NAMES) -> list[Path]:
    """Download what these datasets lack into `$WSD_DATA`, and return their folders."""
    datasets = [registry.find(name.partition(":")[0]) for name in ([names] if isinstance(names, str) else names)]
    # One archive may hold several files.
    download = cache(_download)
    folders = []
    for dataset in datasets:
        # Nothing lands before all has arrived, so a lost connection leaves no half of a corpus.
        contents = {
            source: _unpacked(source, download(_address(source), source.repo_file_sha256))
            for source in wanted_sources(dataset)
        }
        folders.append(install(dataset, contents))
    return folders


def _address(source: Source) -> str:
    host = os.environ.get("WSD_DATA_MIRROR", _HOST).rstrip("/")
    return f"{host}/{source.repo}/{source.commit}/{quote(source.repo_path.partition('!')[0])}"


def _download(address: str, sha256: str) -> bytes:
    log.info("Downloading %s", address)
    try:
        with urlopen(address, timeout=_TIMEOUT_SECONDS) as response:
            content = response.read()
    except (OSError, HTTPException, ValueError) as error:
        raise WsdError(
            f"Could not download {address}: {error}. Try again, or install a copy with `wsd data import`."
        ) from None
    if checksum(content) != sha256:
        raise WsdError(f"{address}: the download has the wrong checksum, and was discarded. Try again.")
    return content


def _unpacked(source: Source, content: bytes) -> bytes:
    if source.transform == "gunzip":
        return gzip.decompress(content)
    if source.transform == "unzip":
        return zipfile.ZipFile(io.BytesIO(content)).read(source.repo_path.partition("!")[2])
    return content
