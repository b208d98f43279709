"""Corpora that lie in several files: finding the data and the keys, and joining them."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from wsd_core.corpus.decoding import BinaryFileError
from wsd_core.corpus.formats import Format, format_of, read_file
from wsd_core.corpus.keys import KeyLine, key_word, read_key
from wsd_core.corpus.model import Instance, Split, lemma_and_pos
from wsd_core.corpus.reading import Reading, has_pos

# `train.v.xml` is named for its target word.
_SPLIT_NAME = re.compile(r"(?<![a-z])(?:(train(?:ing)?)|test|eval(?:uation)?)(?![a-z]|[.-][nvar]\.)")
_KEY_NAME = re.compile(r"(?<![a-z])keys?(?![a-z]|[.-][nvar]\.)")
_ANSWER_FOLDERS = {"baselines", "systems"}


class Layout(NamedTuple):
    root: Path
    data: dict[Path, Format]
    keys: list[Path]

    def split_of(self, path: Path) -> Split | None:
        """The split that a file's name gives, or else the nearest folder's."""
        for name in reversed(path.relative_to(self.root).parts):
            if found := _SPLIT_NAME.findall(name.lower()):
                return "train" if found[-1] else "test"
        return None


def is_key(path: Path) -> bool:
    return _KEY_NAME.search(path.name.lower()) is not None


def survey(folder: Path, encoding: str | None) -> Layout:
    """The corpus files and keys at any depth, shallowest first."""
    layout = Layout(folder, {}, [])
    for path in sorted(folder.rglob("*"), key=lambda path: (len(path.parts), path)):
        parts = path.relative_to(folder).parts
        if not path.is_file() or any(part.startswith(".") or part in _ANSWER_FOLDERS for part in parts):
            continue
        try:
            kind = format_of(path, encoding)
        except BinaryFileError:
            continue
        if kind:
            layout.data[path] = kind
        elif is_key(path):
            layout.keys.append(path)
    return layout


def read_layout(layout: Layout, encoding: str | None, pos: str | None) -> Reading:
    instances: list[Instance] = []
    has_split = False
    keys = {
        split: _Key([key for key in layout.keys if (layout.split_of(key) or "test") == split], encoding)
        for split in ("train", "test")
    }
    for path, kind in layout.data.items():
        reading = read_file(path, kind, encoding=encoding, pos=pos)
        named = None if reading.has_split else layout.split_of(path)
        has_split = has_split or reading.has_split or named == "test"
        wanted = {word for word in {instance.word for instance in reading.instances} if has_pos(word, pos)}
        for instance in reading.instances:
            if instance.word in wanted:
                split = named or instance.split
                senses = instance.senses
                if split == "test" and keys["test"].paths:
                    senses = keys["test"].senses(instance)
                elif split == "train" and not senses:
                    senses = keys["train"].senses(instance)
                if (split, senses) != (instance.split, instance.senses):
                    instance = instance._replace(split=split, senses=senses)
                instances.append(instance)
    return Reading(instances, has_split)


class _Key:
    def __init__(self, paths: list[Path], encoding: str | None) -> None:
        self.paths, self._encoding = paths, encoding
        self._lines: dict[str, list[KeyLine]] | None = None

    def senses(self, instance: Instance) -> tuple[str, ...]:
        if self._lines is None:
            self._lines = defaultdict(list)
            for path in self.paths:
                for line in read_key(path, self._encoding):
                    self._lines[line.id].append(line)
        lines = self._lines.get(instance.id, [])
        if len(lines) > 1:
            names = key_word(instance.word), key_word(lemma_and_pos(instance.word)[0])
            lines = [line for line in lines if line.word in names]
        return tuple(dict.fromkeys(lines[0].labels)) if lines else ()
