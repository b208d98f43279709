"""The paper's side experiments: the graph without the test contexts, and a setting for each word."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from sweep.engine.scheduler import Scheduler
from sweep.engine.tasks import Executor
from sweep.reports.comparison import DIFFERENCE, difference_table
from sweep.reports.table import Table
from sweep.run import sweep
from sweep.spec.settings import Settings
from sweep.store.folder import Run
from wsd_core.arrays import Floats
from wsd_core.corpus.contexts import Training, Word
from wsd_core.corpus.model import Corpus, Instance
from wsd_core.errors import WsdError
from wsd_core.evaluation.measures import HUBS, PRECISION, RECALL
from wsd_core.evaluation.significance import paired_test
from wsd_core.graph.cooccurrence import Incidence, rank_words
from wsd_core.stages import Setting, System
from wsd_core.systems.hyperlex import HYPERLEX
from wsd_core.text.tokens import ContentWords


class Result(NamedTuple):
    """One setting on one corpus."""

    correct: list[Floats]
    """By word, then test instance."""
    precision: float
    hubs: float


def results(
    system: System, words: Sequence[Word], settings: Mapping[str, Setting], executor: Executor
) -> dict[str, Result]:
    scores, verdicts = Scheduler(system, words, executor).examine(Settings.of(list(settings.values())))
    if scores.errors:
        raise WsdError(f"{system.name} failed on {scores.errors[0]}")
    precision, hubs = (measure.pooled(scores.cells, scores.totals).tolist() for measure in (PRECISION, HUBS))
    correct = [[only_seed.correct for (only_seed,) in by_word] for by_word in verdicts]
    return dict(zip(settings, map(Result, correct, precision, hubs, strict=True), strict=True))


def change(correct: Sequence[Floats], baseline: Sequence[Floats]) -> dict[str, float]:
    """HyperLex answers every instance, so its precision is its recall."""
    ours, theirs = ({"correct": np.hstack(side)} for side in (correct, baseline))
    return dict(zip(DIFFERENCE, paired_test(RECALL, ours, theirs, np.ones(len(ours["correct"]))), strict=True))


def rank_words_outside_test(words: ContentWords, training: Training, *, min_content_words: int) -> Incidence:
    """`rank_words`, as if the test contexts were not there."""
    test = slice(training.n_train, training.n_train + training.n_test)
    tokens = slice(words.offsets[test.start], words.offsets[test.stop])
    offsets = np.append(0, np.delete(np.diff(words.offsets), test).cumsum())
    rest = words._replace(
        offsets=offsets, lemma=np.delete(words.lemma, tokens), distance=np.delete(words.distance, tokens)
    )
    return rank_words(rest, min_content_words=min_content_words)


WITHOUT_TEST_CONTEXTS = replace(
    HYPERLEX,
    name="hyperlex-without-test-contexts",
    stages=[
        replace(stage, function=rank_words_outside_test, inputs=["words", "training"])
        if stage.name == "incidence"
        else stage
        for stage in HYPERLEX.stages
    ],
)


def graph_contexts_table(
    corpora: Mapping[str, Sequence[Word]], settings: Mapping[str, Setting], executor: Executor
) -> Table:
    """Does it help to build the graph on the test contexts' text too?"""
    rows = []
    for corpus, words in corpora.items():
        whole, less = (results(system, words, settings, executor) for system in (HYPERLEX, WITHOUT_TEST_CONTEXTS))
        rows += [
            {
                "corpus": corpus,
                "setting": name,
                "with": whole[name].precision,
                "without": less[name].precision,
            }
            | change(whole[name].correct, less[name].correct)
            for name in settings
        ]
    return difference_table(pd.DataFrame(rows), ["with", "without"])


def held_out(corpus: Corpus, seed: int = 0) -> Corpus:
    """A corpus whose test split is a third of each word's training data, as Senseval's is of all its data.

    The real test contexts lose their tags and stay as base text, so that the graphs are the same.
    """
    training, random = defaultdict[str, list[Instance]](list), np.random.default_rng(seed)
    instances = []
    for instance in corpus.instances:
        if instance.split == "train":
            training[instance.word].append(instance)
        else:
            instances.append(instance._replace(split="base", senses=()))
    for _, group in sorted(training.items()):
        is_held = random.permutation(len(group)) % 3 == 0
        instances += [one._replace(split="test") if held else one for one, held in zip(group, is_held, strict=True)]
    return replace(corpus, name=f"{corpus.name} (held-out training data)", instances=tuple(instances))


def best_by_word(run: Run) -> dict[str, Setting]:
    """Each word's best setting. Many tie on so few instances, and the best over all words breaks the tie."""
    ranked = run.words.merge(run.trials[["trial", "score"]])
    ranked = ranked.sort_values(["correct", "score", "trial"], ascending=[False, False, True])
    best = ranked.drop_duplicates("word").set_index("trial")["word"]
    settings = run.trials.set_index("trial").loc[best.index, run.info["parameters"]].to_dict("records")
    return {word: HYPERLEX.setting(setting) for word, setting in zip(best, settings, strict=True)}  # type: ignore[arg-type]


def per_word_table(corpus: Corpus, words: Sequence[Word], run: Run, out: Path, executor: Executor) -> Table:
    """Does a setting for each word of `corpus` beat the one that `run` tuned on other words?"""
    experiment = {key: run.info["experiment"][key] for key in ("name", "system", "grid", "exclude")}
    own = sweep(experiment, tune=held_out(corpus), out=out, executor=executor)
    shared = {
        "one setting, tuned on other words": run.tuned_setting,
        "one setting, tuned on these": own.tuned_setting,
    }
    found = results(HYPERLEX, words, shared | best_by_word(own), executor)
    each = [found[word.contexts.word].correct[place] for place, word in enumerate(words)]
    ways = {name: found[name].correct for name in shared} | {"a setting for each word": each}
    baseline = next(iter(ways.values()))
    rows = [
        {"tuning": name, "precision": np.hstack(correct).mean()}
        | ({} if correct is baseline else change(correct, baseline))
        for name, correct in ways.items()
    ]
    return difference_table(pd.DataFrame(rows), ["precision"])
