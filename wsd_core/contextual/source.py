"""Which encoder runs, and where: all that a cache key needs to know, found without importing torch."""

import hashlib
import logging
import os
import platform
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wsd_core.cache import cached_arrays, digest
from wsd_core.errors import WsdError

log = logging.getLogger(__name__)

ENGLISH = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
BACKENDS = ("auto", "int8", "cpu", "cuda", "mps")


class Source(NamedTuple):
    name: str
    """A model on the Hugging Face hub, or a folder."""
    revision: str
    """The hub's commit, or a checksum of the folder."""
    backend: str
    """`int8` on an x86 processor, or else the torch device that runs it in float32."""


def find_source(encoder: str, language: str, backend: str) -> Source:
    """Settle what `auto` means. The network is used only for a model that is not on this machine yet."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise WsdError(
            "The contextual systems need torch and transformers. "
            'In the project\'s folder, run: pip install ".[contextual]"'
        )
    if encoder == "auto":
        encoder = ENGLISH if language == "en" else MULTILINGUAL
    backend = _fastest_backend() if backend == "auto" else backend
    folder = Path(encoder).expanduser()
    if folder.is_dir():
        return Source(str(folder), _folder_checksum(folder), backend)
    return Source(encoder, _hub_revision(encoder), backend)


def usable_backends() -> list[str]:
    """The fastest first."""
    import torch

    usable = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "int8": platform.machine() == "x86_64" and torch.backends.mkldnn.is_available(),
        "cpu": True,
    }
    return [backend for backend, works in usable.items() if works]


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def _folder_checksum(folder: Path) -> str:
    if not (folder / "config.json").is_file():
        raise WsdError(f"{folder} holds no config.json. Give a folder that save_pretrained() wrote.")
    checksums = {}
    for path in filter(Path.is_file, folder.iterdir()):
        with path.open("rb") as file:
            checksums[path.name] = hashlib.file_digest(file, "sha256").hexdigest()
    return digest(checksums)


def _hub_revision(name: str) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json")
        if not isinstance(config, str):
            log.info("Fetching %s from the Hugging Face hub.", name)
            config = hf_hub_download(name, "config.json")
        return Path(config).parent.name
    except (OSError, ValueError) as error:
        raise WsdError(
            f"The encoder {name} is not a folder, and cannot be fetched from the Hugging Face hub "
            f"({first_line(error)}). Check the name and the network, or give a model's folder."
        ) from error


def _fastest_backend() -> str:
    """Only torch can tell, so its answer is kept for as long as the machine looks the same."""
    machine = digest(platform.uname()[:5], version("torch"), os.environ.get("CUDA_VISIBLE_DEVICES"))
    return str(cached_arrays("backend", machine, lambda: {"backend": np.array(usable_backends()[0])})["backend"])
