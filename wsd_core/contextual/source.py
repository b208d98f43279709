"""Which pretrained model runs, and where: all that a cache key needs to know, found without importing torch."""

import logging
import os
import platform
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wsd_core.cache import cached_arrays, digest
from wsd_core.errors import WsdError, needs_extra
from wsd_core.files import file_checksum

log = logging.getLogger(__name__)

BACKENDS = ("auto", "int8", "cpu", "cuda", "mps")


class Source(NamedTuple):
    name: str
    """A model on the Hugging Face hub, or a folder."""
    revision: str
    """The hub's commit, or a checksum of the folder."""
    backend: str
    """`int8` on an x86 processor, or else the torch device that runs it in float32."""

    @property
    def pinned(self) -> str:
        """The name by which `find_source` gives these very weights again."""
        return f"{self.name}@{self.revision}"


def find_source(model: str, backend: str) -> Source:
    """Find `NAME` or `NAME@REVISION`. The network is used only for a model that is not on this machine yet."""
    with needs_extra("contextual", "A system with a pretrained model"):
        for library in ("torch", "transformers"):
            if not find_spec(library):
                raise ModuleNotFoundError(name=library)
    backend = _fastest_backend() if backend == "auto" else backend
    is_pinned = "@" in model and not Path(model).expanduser().is_dir()
    name, _, revision = model.rpartition("@") if is_pinned else (model, "", "")
    if (folder := Path(name).expanduser()).is_dir():
        return Source(str(folder.absolute()), _folder_checksum(folder, revision), backend)
    return Source(name, _hub_commit(name, revision or None), backend)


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


def unloadable(name: str, reason: Exception | str) -> WsdError:
    """The error for a model that cannot be had or used. Transformers raises the hub's errors as causes of its own."""
    from huggingface_hub.errors import GatedRepoError, HFValidationError, RevisionNotFoundError

    causes = reason, getattr(reason, "__cause__", None)
    if any(isinstance(cause, GatedRepoError) for cause in causes):
        return WsdError(
            f"The model {name} is gated. Accept its terms at https://huggingface.co/{name}, "
            "and then run `hf auth login` or set HF_TOKEN."
        )
    if any(isinstance(cause, RevisionNotFoundError) for cause in causes):
        return WsdError(
            f"The model {name} has no such revision. After the @, give one of its commits, branches or tags."
        )
    if isinstance(reason, HFValidationError):
        return WsdError(f"There is no folder {name}, and a model on the Hugging Face hub cannot have that name.")
    first_line = str(reason).strip().partition("\n")[0].removesuffix(".")
    return WsdError(
        f"Cannot load the model {name}: {first_line}. Give the name on the Hugging Face hub, or the folder, "
        "of a model like BERT with its tokeniser."
    )


def _folder_checksum(folder: Path, expected: str) -> str:
    if not (folder / "config.json").is_file():
        raise WsdError(f"{folder} holds no config.json. Give a folder that save_pretrained() wrote.")
    checksum = digest({path.name: file_checksum(path) for path in folder.iterdir() if path.is_file()})
    if not checksum.startswith(expected):
        raise WsdError(
            f"The model in {folder} has changed: its revision is {checksum[:12]}, not {expected[:12]}. "
            "Put the earlier files back, or start again with the folder's name alone."
        )
    return checksum


def _hub_commit(name: str, revision: str | None) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json", revision=revision)
        if not isinstance(config, str):
            log.info("Fetching %s from the Hugging Face hub.", name)
            config = hf_hub_download(name, "config.json", revision=revision)
        return Path(config).parent.name
    except (OSError, ValueError) as error:
        raise unloadable(name, error) from error


def _fastest_backend() -> str:
    """Only torch can tell, so its answer is kept for as long as the machine looks the same."""
    cards = sorted(map(str, Path("/dev").glob("nvidia[0-9]*")))
    machine = digest(platform.uname()[:5], version("torch"), os.environ.get("CUDA_VISIBLE_DEVICES"), cards)
    return str(cached_arrays("backend", machine, lambda: {"backend": np.array(usable_backends()[0])})["backend"])
