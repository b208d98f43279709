"""One word's tagger: it answers new contexts, and is saved as plain data whose loading runs and imports nothing."""

import hashlib
import json
import logging
from collections import namedtuple
from collections.abc import Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from sweep.engine.plan import run_setting
from sweep.spec.systems import SystemSource, resolve_system
from wsd_core.arrays import Array, Floats, Ints
from wsd_core.corpus.contexts import Contexts, Training, Word
from wsd_core.corpus.model import Instance, Split
from wsd_core.corpus.results import ARRAYS, DESCRIPTION
from wsd_core.errors import WsdError
from wsd_core.extraction.find import Found
from wsd_core.files import replacing
from wsd_core.induction.inventory import Decisions, decide, likeliest
from wsd_core.stages import Setting, System
from wsd_core.systems import BUILT_IN, built_in_system
from wsd_core.systems.text_stages import TOKENS
from wsd_core.text.analyser import annotate
from wsd_core.text.language_check import check_language
from wsd_core.text.languages import former_stop_words, require_known, stop_words
from wsd_core.text.pipelines import pipeline_name
from wsd_core.text.tags import TaggedToken
from wsd_core.weights import Weights

log = logging.getLogger(__name__)

FORMAT, VERSION = "wsd-senses", 2

type Fields = dict[str, Any]
"""A NamedTuple's arrays, numbers, strings and tuples of strings, by name."""


class Analysis(NamedTuple):
    """How the text was read, and new text must be."""

    language: str
    stopwords: Sequence[str]
    analyser: str | None = None
    literal: bool = False
    """Whether words are found by their spelling alone."""

    @classmethod
    def of(cls, language: str, stopwords: frozenset[str] | None, analyser: str | None) -> Analysis:
        """With every default spelt out, so that a later release's cannot change a saved model."""
        language = require_known(language)
        stops = sorted(stop_words(language) if stopwords is None else stopwords)
        return cls(language, stops, analyser and pipeline_name(analyser, language))

    def word(self, name: str, instances: Sequence[Instance]) -> Word:
        return Word.of(name, instances, self.language, frozenset(self.stopwords))

    def check(self, found: Found) -> None:
        """Refuse text that is plainly in another language."""
        check_language([one.instance.text for own in found.occurrences.values() for one in own], self.language)

    def as_given(self, name: str, instances: Sequence[Instance]) -> Word:
        """New text for a built-in model, which reads no tags and answers each line alone, so needs no shuffling."""
        size = len(instances)
        contexts = Contexts(name, tuple(instances), 0, size, self.language, frozenset(self.stopwords), (*range(size),))
        return Word(contexts, Training.from_tags([], size), ())


class Learnt(NamedTuple):
    """What a system learnt about one word."""

    system: str
    is_built_in: bool
    setting: Setting
    outputs: dict[str, Fields]
    """By stage. It is empty if the system leaves no model of plain data."""

    @classmethod
    def of(cls, system: System, setting: Setting, language: str, outputs: Mapping[str, Any]) -> Learnt:
        """Keep those of the `outputs` that make up the system's model, and pin any pretrained model to its revision."""
        loaded = system.provenance(setting, language) if system.provenance else {}
        setting = setting | {name: value for name, value in loaded.items() if name in system.parameters}
        kept = {stage: outputs[stage] for stage in learnt_stages(system) if stage in outputs}
        fields = {stage: kept[stage]._asdict() for stage in kept} if all(map(_is_plain, kept.values())) else {}
        return cls(system.name, system.name in BUILT_IN and built_in_system(system.name) is system, setting, fields)

    def given(self, system: System) -> dict[str, Any]:
        """The outputs in their own types, to stand in for their stages."""
        kinds, given = system.model.learnt if system.model else {}, {}
        for stage, fields in self.outputs.items():
            kind: Any = kinds.get(stage) or namedtuple("Model", fields)
            if stage not in kinds or set(kind._fields) != set(fields):
                raise WsdError(f"The system {system.name} has changed since this model was saved. Make it again.")
            given[stage] = kind(**fields)
        return given


class Known(NamedTuple):
    """Contexts whose senses are settled. They are told by a checksum of their content."""

    checksums: Ints
    sense: Ints
    confidence: Array

    def overrule(self, instances: Sequence[Instance], decisions: Decisions) -> Decisions:
        rows = {checksum: row for row, checksum in enumerate(self.checksums.tolist())}
        row = np.array([rows.get(checksum, -1) for checksum in checksums(instances).tolist()], dtype=np.int64)
        sense, confidence = decisions.sense.copy(), decisions.confidence.copy()
        sense[row >= 0], confidence[row >= 0] = self.sense[row[row >= 0]], self.confidence[row[row >= 0]]
        return Decisions(sense, confidence)


class Tagger(NamedTuple):
    word: str
    names: Sequence[str]
    analysis: Analysis
    learnt: Learnt
    sense_of_label: Ints
    """For each label that the system's model weighs, its place in `names`, or -1."""
    stand_in: Learnt | None = None
    """A built-in system's model of the same senses, for a system that may not be at hand."""
    known: Known | None = None
    """The induction's own contexts, where the model could only approximate their senses."""
    examples: Sequence[Instance] = ()
    """The training corpus, for a system whose model does not weigh its tags. Such a system is run on it again."""
    forms: Sequence[str] | None = None
    """Only where the user gave them."""
    has_names: bool = False
    """Whether uses in proper names are set apart."""
    seed: int = 0

    def save(self, folder: Path) -> None:
        arrays: dict[str, Any] = {}

        def stored(value: Any) -> Any:
            if isinstance(value, np.ndarray):
                arrays[name := f"array_{len(arrays)}"] = value
                return {"npz": name}
            return value.item()

        parts = {name: part._asdict() if hasattr(part, "_asdict") else part for name, part in self._asdict().items()}
        parts["examples"] = [example._asdict() for example in self.examples]
        text = json.dumps({"format": FORMAT, "version": VERSION, **parts}, default=stored)
        with replacing(folder / DESCRIPTION) as description, replacing(folder / ARRAYS) as scratch:
            np.savez(scratch, allow_pickle=False, **arrays)
            description.write_text(text, encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Tagger:
        try:
            stored = json.loads((folder / DESCRIPTION).read_text(encoding="utf-8"))
            version = check_version(stored, FORMAT, VERSION, folder / DESCRIPTION)
            with (folder / ARRAYS).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                stored = _restored(stored, arrays)
            if version == 1:
                return _from_version_1(stored)
            for name, kind in (("analysis", Analysis), ("learnt", Learnt), ("stand_in", Learnt), ("known", Known)):
                stored[name] = stored[name] and kind(**stored[name])
            stored["examples"] = [
                Instance(**one | {"tokens": one["tokens"] and tuple(TaggedToken(*token) for token in one["tokens"])})
                for one in stored["examples"]
            ]
            return cls(*(stored[name] for name in cls._fields))
        except (OSError, EOFError, ValueError, KeyError, TypeError, BadZipFile) as error:
            raise WsdError(f"{folder}: its model is incomplete or damaged ({error}). Make it again.") from error


def system_for(taggers: Sequence[Tagger], named: SystemSource | None) -> System | None:
    """The system that made these taggers, or None where their stand-ins must do."""
    learnt = taggers[0].learnt
    can_answer = all(tagger.learnt.outputs or tagger.examples for tagger in taggers)
    if named is not None:
        system = resolve_system(named)
        if system.name != learnt.system:
            raise WsdError(f"This model was made with {learnt.system}, not {system.name}. Leave out --system.")
        return system if can_answer else None
    if learnt.is_built_in:
        return built_in_system(learnt.system) if can_answer else None
    hint = " Name it with --system to use the system itself." if can_answer else ""
    log.warning("Tagging with a stand-in for the system %s, which learnt the same senses.%s", learnt.system, hint)
    return None


def answer(taggers: Sequence[Tagger], system: System | None, texts: Sequence[Sequence[Instance]]) -> list[Decisions]:
    """Each tagger's senses for its own list of instances. All share a system, which is run once for them all."""
    asked = list(compress(taggers, texts))
    found = iter(_answer(asked, list(filter(None, texts)), system) if asked else ())
    return [next(found) if own else Decisions(np.zeros(0, np.int64), np.zeros(0)) for own in texts]


def _answer(taggers: Sequence[Tagger], texts: Sequence[Sequence[Instance]], system: System | None) -> list[Decisions]:
    first = taggers[0]
    is_trusted = first.learnt.is_built_in and not first.examples
    words = [
        tagger.analysis.as_given(tagger.word, own) if is_trusted else tagger.analysis.word(tagger.word, as_split(own))
        for tagger, own in zip(taggers, texts, strict=True)
    ]
    if system and not first.examples:
        weights = weigh(system, [tagger.learnt for tagger in taggers], words, first.seed)
        found = [
            decide(own, tagger.sense_of_label) if system.induces else likeliest(own.to_dense())
            for own, tagger in zip(weights, taggers, strict=True)
        ]
    else:
        stand_ins = [tagger.stand_in or tagger.learnt for tagger in taggers]
        weights = weigh(built_in_system(stand_ins[0].system), stand_ins, words, first.seed)
        if system:
            pairs = zip(_run_again(system, taggers, words), weights, strict=True)
            found = [_with_second_opinion(answers, own.to_dense()) for answers, own in pairs]
        else:
            found = [decide(own, np.arange(own.n_labels)) for own in weights]
    found = [one.take(np.argsort(word.contexts.positions)) for one, word in zip(found, words, strict=True)]
    return [
        tagger.known.overrule(own, decisions) if tagger.known else decisions
        for tagger, own, decisions in zip(taggers, texts, found, strict=True)
    ]


def weigh(
    system: System, learnts: Sequence[Learnt], words: Sequence[Word], seed: int, stage: str = "", **given: Any
) -> list[Weights]:
    """Run the system's model, or another `stage`, with each word's saved outputs in place of their stages."""
    stage = stage or (system.model.weights if system.model else "answers")
    # A parameter that has gone since the model was saved served only to learn it.
    kept = {name: value for name, value in learnts[0].setting.items() if name in system.parameters}
    saved = [learnt.given(system) | given for learnt in learnts]
    if TOKENS in system.stages:
        # New text seldom comes again, so its analysis is not worth a place in the cache.
        for own, tokens in zip(saved, annotate([word.contexts for word in words]), strict=True):
            own[TOKENS.name] = tokens
    outputs = run_setting(system, words, system.setting(kept, "The saved model"), [stage], saved, seed=seed)
    return [one[stage] for one in outputs]


def _run_again(system: System, taggers: Sequence[Tagger], new: Sequence[Word]) -> list[Weights]:
    """The system's answers when the new contexts are the test split of its training corpus."""
    words = []
    for tagger, word in zip(taggers, new, strict=True):
        texts = set(word.contexts.texts)
        kept = [one for one in tagger.examples if one.senses or one.text not in texts]
        words.append(tagger.analysis.word(tagger.word, [*kept, *word.contexts.instances]))
    learnts, seed = [tagger.learnt for tagger in taggers], taggers[0].seed
    if system.induces or not system.model:
        return weigh(system, learnts, words, seed, "answers")
    pairs = zip(weigh(system, learnts, words, seed), (word.contexts.test for word in words), strict=True)
    return [weights.rows(test.start, test.stop) for weights, test in pairs]


def _with_second_opinion(answers: Weights, probabilities: Floats) -> Decisions:
    """A bare answer does not say how sure it is, so the stand-in does. It also chooses between equal answers."""
    rows, top, weights = np.arange(answers.n_rows), answers.top(), answers.to_dense()
    sense = np.where(weights == weights[rows, top, None], probabilities, -1).argmax(axis=1)
    return Decisions(np.where(top < 0, -1, sense), probabilities[rows, sense] * (top >= 0))


def learnt_stages(system: System) -> list[str]:
    return list(system.model.learnt) if system.model else []


def as_split(instances: Sequence[Instance], split: Split = "test") -> list[Instance]:
    """Without any tags that their files had."""
    return [instance._replace(split=split, senses=(), weights=()) for instance in instances]


def word_model(model: Fields, setting: Mapping[str, Any]) -> Learnt:
    """The stand-in for induced senses: a weight per word and sense, as the system `senses` leaves them."""
    return Learnt("senses", True, {"pos": setting.get("pos", "n"), "decay": 0.4}, {"model": model})


def checksums(instances: Sequence[Instance]) -> Ints:
    contents = (ascii((instance.text, instance.head, instance.lemmas)).encode() for instance in instances)
    return np.frombuffer(b"".join(hashlib.blake2b(one, digest_size=8).digest() for one in contents), "<i8")


def check_version(stored: dict[str, Any], kind: str, latest: int, path: Path) -> int:
    if stored["format"] != kind or stored["version"] not in range(1, latest + 1):
        raise WsdError(
            f"{path}: has version {stored['version']} of the format {stored['format']}, and this release reads "
            f"{kind} up to version {latest}. Use the release that wrote it."
        )
    return stored["version"]


def _is_plain(model: Any) -> bool:
    def is_plain(value: object) -> bool:
        if isinstance(value, np.ndarray | np.generic):
            return not value.dtype.hasobject
        items = value if isinstance(value, tuple) else (value,)
        return all(isinstance(item, bool | int | float | str | None) for item in items)

    return hasattr(model, "_asdict") and all(map(is_plain, model))


def _restored(item: Any, arrays: Mapping[str, Array]) -> Any:
    """JSON with its arrays back in place, and tuples for its lists."""
    if isinstance(item, dict):
        return arrays[item["npz"]] if [*item] == ["npz"] else {key: _restored(item[key], arrays) for key in item}
    if isinstance(item, list):
        is_flat = {list, dict}.isdisjoint(map(type, item))
        return tuple(item if is_flat else [_restored(part, arrays) for part in item])
    return item


def _from_version_1(stored: dict[str, Any]) -> Tagger:
    """Version 1 took the language's stop list of its day, and had one stage for a model."""
    language, stops, model, stand_in = (stored[name] for name in ("language", "stopwords", "model", "stand_in"))
    known = stand_in and Known(*map(stand_in.pop, Known._fields))
    return Tagger(
        stored["word"],
        stored["names"],
        Analysis(language, sorted(former_stop_words(language)) if stops is None else stops, literal=True),
        Learnt(stored["system"], stored["is_built_in"], stored["setting"], {"model": model} if model else {}),
        stored["sense_of_cluster"],
        stand_in and word_model(stand_in, stored["setting"]),
        known,
        forms=stored["forms"],
    )
