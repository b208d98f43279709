"""One word's model: it answers new contexts, and is saved as plain data whose loading runs and imports nothing."""

import hashlib
import json
from collections import namedtuple
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from sweep.engine.plan import run_setting
from wsd.own_text.word_senses import WordSenses, as_word, words_of
from wsd_core.arrays import Array, Floats, Ints
from wsd_core.corpus.model import Instance
from wsd_core.errors import WsdError
from wsd_core.extraction.find import Occurrence
from wsd_core.files import replacing
from wsd_core.induction.context_vectors import bag_words
from wsd_core.induction.inventory import Decisions, decide
from wsd_core.induction.sense_words import SenseWords, learn_words, weigh_senses
from wsd_core.stages import Setting, System
from wsd_core.text.analyser import analyse

DESCRIPTION, ARRAYS = "model.json", "model.npz"
FORMAT, VERSION = "wsd-senses", 1

type Fields = dict[str, Any]
"""A NamedTuple's arrays, numbers, strings and tuples of strings, by name."""


class Tagger(NamedTuple):
    word: str
    forms: list[str] | None
    """Only where the user gave them."""
    language: str
    stopwords: list[str] | None
    names: list[str]
    likeness: Floats
    """Per pair of senses."""
    system: str
    is_built_in: bool
    setting: Setting
    sense_of_cluster: Ints
    model: Fields | None
    """The system's own, if it has one."""
    stand_in: Fields | None
    """For a system that may not be at hand: a word model learnt from its senses, and its own decisions."""

    def answer(self, occurrences: Sequence[Occurrence], system: System | None) -> Decisions:
        """With the model of `system`, or without one with the stand-in."""
        if not occurrences:
            return Decisions(np.zeros(0, np.int64), np.zeros(0))
        stops = None if self.stopwords is None else frozenset(self.stopwords)
        word = as_word(self.word, occurrences, self.language, stops)
        if system and system.model and self.model:
            given = {stage: _typed(self.model, kind, system) for stage, kind in system.model.learnt.items()}
            setting = system.setting(self.setting, "The saved model")
            (outputs,) = run_setting(system, [word], setting, [system.model.weights], given)
            return decide(outputs[system.model.weights], self.sense_of_cluster)
        *model, checksums, known_sense, known_confidence = (self.stand_in or {}).values()
        bags = bag_words(words_of(analyse([word.contexts])[0], self.setting))
        sense, confidence = decide(weigh_senses(SenseWords(*model), bags), np.arange(len(self.names)))
        rows = {checksum: row for row, checksum in enumerate(checksums.tolist())}
        row = np.array([rows.get(checksum, -1) for checksum in _checksums(word.contexts.instances).tolist()])
        return Decisions(
            np.where(row < 0, sense, known_sense[row]), np.where(row < 0, confidence, known_confidence[row])
        )

    def save(self, folder: Path) -> None:
        arrays: dict[str, Any] = {}

        def stored(value: Array | np.generic) -> object:
            if isinstance(value, np.generic):
                return value.item()
            arrays[name := f"array_{len(arrays)}"] = value
            return {"npz": name}

        text = json.dumps({"format": FORMAT, "version": VERSION, **self._asdict()}, default=stored)
        with replacing(folder / DESCRIPTION) as description, replacing(folder / ARRAYS) as scratch:
            np.savez_compressed(scratch, allow_pickle=False, **arrays)
            description.write_text(text, encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Tagger:
        try:
            text = (folder / DESCRIPTION).read_text(encoding="utf-8")
            check_version(json.loads(text), FORMAT, VERSION, folder / DESCRIPTION)
            with (folder / ARRAYS).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                stored = json.loads(text, object_hook=lambda item: arrays[item["npz"]] if "npz" in item else item)
            for part in filter(None, (stored["model"], stored["stand_in"])):
                part.update({name: tuple(value) for name, value in part.items() if isinstance(value, list)})
            return cls(*(stored[name] for name in cls._fields))
        except (OSError, EOFError, ValueError, KeyError, TypeError, BadZipFile) as error:
            raise WsdError(f"{folder}: its model is incomplete or damaged ({error}). Run wsd induce again.") from error


def stand_in_for(found: WordSenses) -> Fields:
    checksums = _checksums([occurrence.instance for occurrence in found.occurrences])
    return (
        learn_words(found.bags, found.decisions.sense)._asdict() | {"checksums": checksums} | found.decisions._asdict()
    )


def plain_fields(model: object) -> Fields | None:
    """None unless `model` is a NamedTuple of plain data."""

    def is_plain(value: object) -> bool:
        if isinstance(value, np.ndarray | np.generic):
            return not value.dtype.hasobject
        items = value if isinstance(value, tuple) else (value,)
        return all(isinstance(item, bool | int | float | str | None) for item in items)

    fields = model._asdict() if hasattr(model, "_asdict") else None
    return fields if fields and all(map(is_plain, fields.values())) else None


def check_version(stored: dict[str, Any], kind: str, version: int, path: Path) -> None:
    if (stored["format"], stored["version"]) != (kind, version):
        raise WsdError(
            f"{path}: has version {stored['version']} of the format {stored['format']}, and this release reads "
            f"version {version} of {kind}. Use the release that wrote it, or run wsd induce again."
        )


def _typed(fields: Fields, kind: Any, system: System) -> object:
    kind = kind or namedtuple("Model", fields)
    if set(kind._fields) != set(fields):
        raise WsdError(f"The system {system.name} has changed since this model was saved. Run wsd induce again.")
    return kind(**fields)


def _checksums(instances: Sequence[Instance]) -> Ints:
    contents = (ascii((instance.text, instance.head, instance.lemmas)).encode() for instance in instances)
    return np.frombuffer(b"".join(hashlib.blake2b(one, digest_size=8).digest() for one in contents), "<i8")
