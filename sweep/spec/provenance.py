"""Checksums of all that a result depends on."""

import hashlib
import subprocess
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import metadata
from pathlib import Path

import wsd_core
from wsd_core.cache import digest
from wsd_core.corpus.contexts import Word

DISTRIBUTION = "hyperlex-wsd"
LIBRARIES = ("numpy", "scipy", "numba", "scikit-learn", "networkx")


@cache
def core_digest() -> str:
    root = Path(wsd_core.__file__).parent
    sources = sorted(root.rglob("*.py"))
    return digest({str(path.relative_to(root)): hashlib.sha256(path.read_bytes()).hexdigest() for path in sources})


def data_digest(words: Sequence[Word]) -> str:
    return digest(
        [
            (
                contexts.digest,
                contexts.positions,
                training.senses,
                training.offsets.tolist(),
                training.tags.tolist(),
                *gold,
            )
            for contexts, training, *gold in words
        ]
    )


def versions(distributions: Iterable[str]) -> dict[str, str | None]:
    return {name: _version(name) for name in distributions}


@cache
def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


def git_commit() -> str | None:
    """The commit of this package's checkout, if it runs from one."""
    root = Path(wsd_core.__file__).parents[1]
    if not (root / ".git").exists():
        return None
    command = ["git", "-C", str(root), "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except OSError, subprocess.CalledProcessError:
        return None
