"""A side experiment of the paper: a setting for each word, tuned on held-out training data."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from sweep.engine.tasks import Executor
from sweep.reports.comparison import difference_table
from sweep.reports.table import Table
from sweep.run import sweep
from sweep.store.folder import Run
from wsd.studies.reproduction.outcomes import change, outcomes
from wsd_core.corpus.contexts import Word
from wsd_core.corpus.model import Corpus, Instance
from wsd_core.stages import Setting
from wsd_core.systems.hyperlex import HYPERLEX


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
    found = outcomes(HYPERLEX, words, shared | best_by_word(own), executor)
    each = [found[word.contexts.word].correct[place] for place, word in enumerate(words)]
    ways = {name: found[name].correct for name in shared} | {"a setting for each word": each}
    baseline = next(iter(ways.values()))
    rows = [
        {"tuning": name, "precision": np.hstack(correct).mean()}
        | ({} if correct is baseline else change(correct, baseline))
        for name, correct in ways.items()
    ]
    return difference_table(pd.DataFrame(rows), ["precision"])
