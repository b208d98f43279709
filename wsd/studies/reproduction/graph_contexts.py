"""A side experiment of the paper: the graph with and without the test contexts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from sweep.engine.tasks import Executor
from sweep.reports.comparison import difference_table
from sweep.reports.table import Table
from wsd.studies.reproduction.outcomes import change, outcomes
from wsd_core.corpus.contexts import Training, Word
from wsd_core.graph.cooccurrence import Incidence, rank_words
from wsd_core.stages import Setting
from wsd_core.systems.hyperlex import HYPERLEX
from wsd_core.text.tokens import ContentWords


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
        whole, less = (outcomes(system, words, settings, executor) for system in (HYPERLEX, WITHOUT_TEST_CONTEXTS))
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
