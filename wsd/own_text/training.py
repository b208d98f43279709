"""Train a tagger on a tagged corpus."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sweep.engine.plan import run_setting
from sweep.evaluation import resolve_setting
from sweep.spec.systems import SystemSource
from wsd.own_text.examples import warn_of_conflicts
from wsd.own_text.folder import TRAINING, Sources, as_paths, subfolders
from wsd.own_text.induction import reading_for
from wsd.own_text.sense_tables import readable
from wsd.own_text.taggers import Analysis, Learnt, Tagger, learnt_stages
from wsd_core.corpus.contexts import Word
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.model import Corpus, Instance
from wsd_core.corpus.results import MODEL_FILES
from wsd_core.errors import WsdError
from wsd_core.extraction.find import usual_spellings
from wsd_core.stages import Setting, System
from wsd_core.systems.linear import LINEAR

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trained:
    folder: Path
    """What to give `tag`."""
    system: str
    setting: Setting
    senses: pd.DataFrame
    """A row per `word` and `sense`, with the number of its examples as `size`."""


def train(
    corpus: Any,
    out: str | Path,
    *,
    system: SystemSource | None = None,
    setting: Mapping[str, object] | None = None,
    from_run: str | Path | None = None,
    base: Sources | None = None,
    max_contexts: int | None = None,
    language: str | None = None,
    analyser: str | None = None,
    encoding: str | None = None,
    stopwords: str | Path | None = None,
    seed: int | None = None,
) -> Trained:
    """Learn the senses of a tagged corpus, and save a tagger for `tag`.

    Args:
        corpus: A registered dataset, a path or a DataFrame. If it has a training split of its own, only those tags
            are learnt from, and otherwise all. The rest serves as untagged text.
        out: The folder for the tagger. An earlier one in it moves to archive/ beside it.
        system: Any built-in system (default: `few-shot`), or your own.
        setting: Changes to the system's defaults, or to the tuned setting of `from_run`.
        from_run: A sweep's folder, whose system, tuned setting and way of reading text to take.
        base: Files or folders of untagged text, which helps most where examples are few.
        max_contexts: The most contexts that a word takes from `base`, as a seeded sample.
        language: The text's ISO language code, in place of the corpus's own.
        analyser: A spaCy pipeline, in place of the built-in analyser.
        encoding: The files' encoding, in place of the one that is detected.
        stopwords: A file of stop words, in place of the language's own.
        seed: The seed of every random choice, the system's included.

    Returns:
        The tagger's folder, and the senses that it knows.

    >>> sorted(set(train("sample-tune", "tagger").senses.word))
    ['crane.n', 'pitch.n', 'spring.n']
    """
    folder = Path(out)
    learner, values = resolve_setting(system, setting, from_run, default="few-shot", seed=seed)
    reading = reading_for(
        from_run,
        language,
        encoding=encoding,
        stopwords=stopwords,
        base=as_paths(base) if base else None,
        max_contexts=max_contexts,
        analyser=analyser,
        seed=seed,
    )
    read = load_corpus(corpus, language=reading.language, encoding=reading.encoding, seed=reading.seed)
    usual = usual_spellings((one.word for one in read.instances), read.language)
    read = reading.load(replace(read, instances=tuple(one._replace(word=usual[one.word]) for one in read.instances)))
    TRAINING.check_free(folder, read.files)
    analysis, texts, seed = Analysis.of(read.language, read.stopwords, reading.analyser), _by_word(read), seed or 0
    words = [analysis.word(word, instances) for word, instances in texts.items()]

    learnts = _learn(learner, words, values, seed)
    runs_again = learner.induces or not all(learnt.outputs for learnt in learnts)
    needs_stand_in = runs_again or not learnts[0].is_built_in
    stand_ins = _learn(LINEAR, words, LINEAR.setting({}), seed) if needs_stand_in else [None] * len(words)
    folders = subfolders(texts) if len(texts) > 1 else dict.fromkeys(texts, ".")
    files = [f"{place}/{name}" for place in folders.values() for name in MODEL_FILES]
    TRAINING.start(folder, folders, files, corpus=readable(read.name), system=learner.name, seed=seed)
    rows: list[tuple[str, str, float]] = []
    for (name, instances), (_, training, *_), learnt, stand_in in zip(
        texts.items(), words, learnts, stand_ins, strict=True
    ):
        # A saved model already holds what the untagged text had to show.
        examples = [one for one in instances if runs_again and (one.senses or not learnt.outputs)]
        labels = np.arange(len(training.senses))
        Tagger(name, training.senses, analysis, learnt, labels, stand_in, examples=examples, seed=seed).save(
            folder / folders[name]
        )
        rows += [(name, sense, size) for sense, size in zip(training.senses, training.frequencies, strict=True)]
    return Trained(folder, learner.name, values, pd.DataFrame(rows, columns=["word", "sense", "size"]))


def _by_word(corpus: Corpus) -> dict[str, list[Instance]]:
    """Each word that has examples: those as its training split, and the rest as base text."""
    holds_out = corpus.has_split and any(one.senses and one.split == "train" for one in corpus.instances)
    texts = defaultdict(list)
    for one in corpus.instances:
        is_example = one.senses and (one.split == "train" or not holds_out)
        texts[one.word].append(
            one._replace(split="train") if is_example else one._replace(split="base", senses=(), weights=())
        )
    kept = {word: texts[word] for word in sorted(texts) if any(one.senses for one in texts[word])}
    if not kept:
        raise WsdError(
            f"{corpus.name} has no tagged instance to learn from. To find senses without tags, use wsd induce."
        )
    if left_out := sorted(texts.keys() - kept):
        log.warning("These words have no tagged example, and are left out: %s.", ", ".join(left_out))
    if single := [word for word, own in kept.items() if len({tag for one in own for tag in one.senses}) == 1]:
        log.warning("These words have examples of only one sense, which every line will get: %s.", ", ".join(single))
    for own in kept.values():
        tagged = [one for one in own if one.senses]
        warn_of_conflicts(tagged, [one.id for one in tagged], "Both are learnt from.")
    if holds_out and any(one.senses and one.split == "test" for one in corpus.instances):
        log.info("%s has a test split, whose tags are not learnt from.", corpus.name)
    return kept


def _learn(system: System, words: Sequence[Word], setting: Setting, seed: int) -> list[Learnt]:
    outputs = (
        run_setting(system, words, setting, learnt_stages(system), seed=seed) if system.model else [{}] * len(words)
    )
    return [Learnt.of(system, setting, words[0].contexts.language, own) for own in outputs]
