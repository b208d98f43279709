"""The leaderboard's benchmarks, and who enters each."""

from pathlib import Path
from typing import NamedTuple

from sweep.spec.experiment import ExperimentSource
from wsd_core.corpus.datasets.catalogue import DATASETS
from wsd_core.corpus.model import Corpus
from wsd_core.evaluation.measures import MEASURES, OF_CLUSTERS, Measure

NO_TAGS, MAPPING, SEEDS, SUPERVISED = "no tags", "mapping only", "tagged seeds", "full supervision"


class Entrant(NamedTuple):
    name: str
    sees: str
    """What it may do with training tags."""
    experiment: ExperimentSource
    pretrained: bool = False
    is_trivial: bool = False


def _default(system: str, sees: str = NO_TAGS, **flags: bool) -> Entrant:
    return Entrant(system, sees, {"system": system, "grid": {}}, **flags)


def _tuned(experiment: str, sees: str, **flags: bool) -> Entrant:
    return Entrant(experiment, sees, experiment, **flags)


INDUCERS = (
    _default("one-cluster", is_trivial=True),
    _default("random", is_trivial=True),
    _default("hyperlex"),
    _default("louvain"),
    _default("chinese-whispers"),
    _default("senses"),
    _default("substitutes", pretrained=True),
)
TAGGERS = (
    _default("mfs", MAPPING, is_trivial=True),
    _tuned("p1800", MAPPING),
    _tuned("hyperlex-plus", MAPPING),
    _tuned("louvain", MAPPING),
    _tuned("chinese-whispers", MAPPING),
    _default("senses", MAPPING),
    _tuned("knn", SUPERVISED),
    _tuned("bootstrap", SEEDS),
    _tuned("linear", SUPERVISED),
    _tuned("contextual", MAPPING, pretrained=True),
    _tuned("contextual-supervised", SUPERVISED, pretrained=True),
)


class Benchmark(NamedTuple):
    title: str
    tune: str | Path
    test: str | Path
    suffix: str
    """What a run's folder has after its entrant's name."""
    entrants: tuple[Entrant, ...]
    measure: Measure
    remark: str = ""

    @classmethod
    def registered(
        cls, title: str, tune: str, test: str, suffix: str, entrants: tuple[Entrant, ...], remark: str = ""
    ) -> Benchmark:
        return cls(title, tune, test, suffix, entrants, MEASURES[DATASETS[test.partition(":")[0]].measure], remark)

    @classmethod
    def own(cls, tune: str | Path, test: str | Path, corpus: Corpus, measure: Measure | None) -> Benchmark:
        """By default, it has its dataset's official measure, or else one that the test `corpus` allows."""
        dataset = DATASETS.get(corpus.name.partition(":")[0])
        has_training = any(instance.split == "train" for instance in corpus.instances)
        measure = measure or MEASURES[dataset.measure if dataset else "recall" if has_training else "ari"]
        return cls(str(test), tune, test, "-other", INDUCERS if measure in OF_CLUSTERS else TAGGERS, measure)


# Inducers have one setting each, so nothing is tuned. A sweep still needs a tuning corpus, and gets the smallest
# of the benchmark's language.
BENCHMARKS = (
    Benchmark.registered(
        "SemEval-2010",
        "sample-tune",
        "semeval2010",
        "-semeval2010",
        (*INDUCERS, _default("contextual", pretrained=True)),
        "The score is the geometric mean of paired F-score and V-measure. It is jumpy: finding one word's rare "
        "sense can move V-measure by several points.",
    ),
    Benchmark.registered(
        "SemEval-2013",
        "sample-tune",
        "semeval2013",
        "-semeval2013",
        INDUCERS,
        "The score is the geometric mean of Fuzzy B-cubed and Fuzzy NMI.",
    ),
    Benchmark.registered(
        "SemCor-WSI",
        "sample-tune",
        "semcor-wsi-test",
        "-semcor",
        INDUCERS,
        "Words have their natural sense frequencies, and most have one sense. Mosolova, Candito and Ramisch (2025) "
        "found no method without supervision that beats one cluster.",
    ),
    Benchmark.registered("RUSSE bts-rnc", "russe", "russe-bts", "-russe", INDUCERS, "All its rows are scored."),
    Benchmark.registered("S3LS nouns", "s2ls:n", "s3ls:n", "", TAGGERS),
    Benchmark.registered("S3LS all words", "s2ls", "s3ls", "-all", TAGGERS),
)
