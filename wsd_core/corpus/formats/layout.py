"""Which files make up a corpus, and what part each plays."""

import re
from pathlib import Path
from typing import NamedTuple

from wsd_core.corpus.decoding import BinaryFileError
from wsd_core.corpus.formats import TABLES, Format, format_of
from wsd_core.corpus.model import Split
from wsd_core.errors import WsdError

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
    """At any depth, shallowest first, less hidden files and systems' answers."""
    paths = sorted(folder.rglob("*"), key=lambda path: (len(path.parts), path))
    return [
        path
        for path in paths
        if path.is_file()
        and not any(part.startswith(".") or part in _ANSWER_FOLDERS for part in path.relative_to(folder).parts)
    ]


def folder_layout(folder: Path, encoding: str | None) -> Layout:
    formats: dict[Path, Format | None] = {}
    for path in visible_files(folder):
        try:
            formats[path] = format_of(path, encoding)
        except BinaryFileError:
            if is_key(path) or path.suffix.lower() == ".xml":
                raise
    layout = arrange(folder, formats)
    if not layout.data:
        raise WsdError(f"{folder}: holds no Senseval, SemEval, CoarseWSD or CoNLL-U file, and no table.")
    tables = [file for file in layout.data if file.format in TABLES]
    if 0 < len(tables) < len(layout.data):
        note = f"tables beside its corpus files were not read: {len(tables)}, such as {tables[0].path.name}."
        return Layout([file for file in layout.data if file.format not in TABLES], layout.keys, (note,))
    return layout


def file_layout(path: Path, encoding: str | None) -> Layout:
    """One file, with the key of the same name beside it. Only a table's header can still make it a corpus."""
    kind = format_of(path, encoding) or "delimited"
    beside = dict.fromkeys([path.with_suffix(".key"), path.with_name(f"{path.name}.key")])
    keys = [KeyFile(key, "test") for key in beside if kind not in TABLES and key.is_file()]
    return Layout([DataFile(path, kind, None)], keys)
