"""Which files make up a corpus, and what part each plays."""

import logging
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from wsd_core.corpus.decoding import BinaryFileError
from wsd_core.corpus.formats import format_of, table
from wsd_core.corpus.formats.reading import Format, Source
from wsd_core.corpus.model import Split
from wsd_core.errors import WsdError

log = logging.getLogger(__name__)

# `train.v.xml` and `key.n.xml` are named for their target words.
_END_OF_NAME = r"(?![a-z]|[.-][nvar]\.)"
_SPLIT_NAME = re.compile(rf"(?<![a-z])(?:(train(?:ing)?)|test|eval(?:uation)?){_END_OF_NAME}")
_KEY_NAME = re.compile(rf"(?<![a-z])keys?{_END_OF_NAME}")
_ANSWER_FOLDERS = {"baselines", "systems"}


class DataFile(NamedTuple):
    path: Path
    format: Format
    split: Split | None


class KeyFile(NamedTuple):
    path: Path
    split: Split


class Layout(NamedTuple):
    data: list[DataFile]
    keys: list[KeyFile]
    notes: tuple[str, ...] = ()


def split_named(relative: Path) -> Split | None:
    """The split that a file's name gives, or else the nearest folder's."""
    for name in reversed(relative.parts):
        if found := _SPLIT_NAME.findall(name.lower()):
            return "train" if found[-1] else "test"
    return None


def is_key(path: Path) -> bool:
    return _KEY_NAME.search(path.name.lower()) is not None


def arrange(folder: Path, formats: dict[Path, Format | None]) -> Layout:
    """Files of no format count only if they are named as keys. A key is the test split's unless named otherwise."""
    layout = Layout([], [])
    for path, kind in formats.items():
        split = split_named(path.relative_to(folder))
        if kind:
            layout.data.append(DataFile(path, kind, split))
        elif is_key(path):
            layout.keys.append(KeyFile(path, split or "test"))
    return layout


def visible_files(folder: Path) -> list[Path]:
    """At any depth, less hidden files."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return [path for path in paths if not any(part.startswith(".") for part in path.relative_to(folder).parts)]


def corpus_files(folder: Path) -> list[Path]:
    """Shallowest first, less systems' answers."""
    paths = sorted(visible_files(folder), key=lambda path: len(path.parts))
    return [path for path in paths if _ANSWER_FOLDERS.isdisjoint(path.relative_to(folder).parts)]


def folder_layout(folder: Path, encoding: str | None) -> Layout:
    formats: dict[Path, Format | None] = {}
    for path in corpus_files(folder):
        try:
            formats[path] = format_of(Source(path, encoding))
        except BinaryFileError:
            if is_key(path) or path.suffix.lower() == ".xml":
                raise
    layout = arrange(folder, formats)
    if not layout.data:
        raise WsdError(f"{folder}: holds no Senseval, SemEval, CoarseWSD or CoNLL-U file, and no table.")
    others = [file for file in layout.data if not file.format.is_corpus]
    if 0 < len(others) < len(layout.data):
        note = f"tables beside its corpus files were not read: {len(others)}, such as {others[0].path.name}."
        return Layout([file for file in layout.data if file.format.is_corpus], layout.keys, (note,))
    return layout


def file_layout(path: Path, encoding: str | None) -> Layout:
    """One file, with the key of the same name beside it. Only a table's header can still make it a corpus."""
    kind = format_of(Source(path, encoding)) or table.FORMAT
    beside = dict.fromkeys([path.with_suffix(".key"), path.with_name(f"{path.name}.key")])
    keys = [KeyFile(key, "test") for key in beside if kind.is_corpus and key.is_file()]
    return Layout([DataFile(path, kind, None)], keys)


def text_files(
    paths: Iterable[Path | str], encoding: str | None = None, text_column: str = "text"
) -> list[tuple[Source, Format | None]]:
    """The files in which to look for words, each once and with its format. Plain text has none."""
    files = (file for path in paths for file in _text_files(Source(Path(path), encoding, text_column)))
    return list({source.path.resolve(): (source, kind) for source, kind in files}.values())


def _text_files(named: Source) -> list[tuple[Source, Format | None]]:
    # A pipe can be read only once, so there is no looking ahead for its format.
    if str(named.path) == "-" or named.path.is_fifo():
        return [(named, None)]
    if not named.path.is_dir():
        return [(named, format_of(named))]
    files = []
    for path in visible_files(named.path):
        try:
            files.append((replace(named, path=path), format_of(replace(named, path=path))))
        except BinaryFileError:
            log.warning("Passing over %s, which is a binary file.", path)
    if not files:
        raise WsdError(f"{named.path}: holds no text file. Name a folder of text, or the files themselves.")
    if any(kind and kind.is_corpus for _, kind in files) and not all(kind for _, kind in files):
        log.info("%s holds a tagged corpus, so its plain files (keys, notes) are passed over.", named.path)
        return [(source, kind) for source, kind in files if kind]
    return files
