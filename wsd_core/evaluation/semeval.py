"""Scoring a file of induced clusters as the official programs of SemEval-2007, 2010 and 2013 do."""

import logging
import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.corpus.contexts import Training, Word
from wsd_core.corpus.keys import KeyLine, key_word, read_key
from wsd_core.errors import WsdError, alternatives
from wsd_core.evaluation import fuzzy
from wsd_core.evaluation.clustering import contingency, random_cluster
from wsd_core.evaluation.gold import Gold, report_if_unanswered, report_lines
from wsd_core.evaluation.judge import Verdicts
from wsd_core.evaluation.measures import OF_ANSWERS, OF_CLUSTERS, Mean, Measure, compute_cells, computed_means
from wsd_core.evaluation.outcome import Outcome, WordKey, numbered, weights_of
from wsd_core.evaluation.scorecard import Scores, Tally
from wsd_core.kernel import interpreted

log = logging.getLogger(__name__)

type Taught = Mapping[str, Sequence[tuple[KeyLine, KeyLine | None]]]
"""By word, the instances to learn a mapping from: each one's line of the key, and its clusters."""

CHOICES = ("official", "heaviest", "first")
BASELINES: dict[str, Callable[[KeyLine], str]] = {
    "one_cluster": lambda instance: "",
    "random": lambda instance: str(random_cluster(instance.id)),
    "one_per_instance": lambda instance: f"{instance.id} {instance.line}",
}
"""The cluster that each trivial system gives an instance."""

_NO_ANSWER = KeyLine("", "", ())


def score_clusters(
    answers: str | Path,
    key: str | Path,
    *,
    mapping_key: str | Path | None = None,
    choose: str = "official",
    graded: bool = False,
    encoding: str | None = None,
) -> Scores:
    """Score a file of induced clusters, as the official SemEval programs do.

    Args:
        answers: A file with lines of the form `word instance cluster[/weight] ...`.
        key: The gold senses, in the same format.
        mapping_key: Tagged instances on which to learn a mapping from clusters to senses. It adds the
            supervised evaluation. The answers must cover these instances too.
        choose: Which of an instance's several clusters counts: the `heaviest`, as in 2007, or the `first`, as
            in 2010. With `official`, each measure follows the program that defined it.
        graded: Add SemEval-2013's fuzzy measures, which read every cluster's weight. A key with weights
            gets them anyway.
        encoding: The files' encoding, if it is not UTF-8.

    Returns:
        Each measure over all words, by word and by part of speech, and the trivial systems' as `baselines`.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("gold.key").write_text("bank.n 1 money\\nbank.n 2 money\\nbank.n 3 river\\n")
        >>> _ = Path("clusters.key").write_text("bank.n 1 a\\nbank.n 2 a\\nbank.n 3 b\\n")
        >>> scores = score_clusters("clusters.key", "gold.key")
        >>> scores["ari"], scores.baselines["one_cluster"]["ari"]
        (1.0, 0.0)
    """
    if choose not in CHOICES:
        raise WsdError(f"There is no way to choose named {choose}. {alternatives(choose, CHOICES)}")
    gold, lines = Gold.read(key, encoding), read_key(answers, encoding)
    matched = gold.match(lines)
    report_if_unanswered(answers, matched)
    unknown, repeated = matched.unknown, matched.repeated
    shown = [measure for measure in OF_CLUSTERS if graded or gold.is_graded or not measure.graded]
    taught: Taught = {}
    if mapping_key is not None:
        mapping = Gold.read(mapping_key, encoding)
        for_mapping = mapping.match(lines)
        taught = _taught(mapping, for_mapping.answers, gold)
        unknown = sorted(set(unknown) & set(for_mapping.unknown), key=lambda line: line.line)
        repeated = sorted({*repeated, *for_mapping.repeated}, key=lambda line: line.line)
        shown += _SUPERVISED
    shown += _DESCRIPTIVE
    report_lines(answers, unknown, "instances that are in no key are not scored")
    report_lines(answers, repeated, "second answers for an instance are not scored")
    if any(line and _heaviest(line) != line.labels[:1] for line in matched.answers):
        log.info("%s: where a line lists several clusters, --choose %s decides which counts.", answers, choose)

    baselines = {}
    for name in BASELINES:
        trivial = {word: [(line, baseline_answer(name, line)) for line, _ in own] for word, own in taught.items()}
        own = [baseline_answer(name, line) for line in gold.lines]
        baselines[name] = tally_clusters(own, gold, shown, "first", trivial).figures(shown)
    tally = tally_clusters(matched.answers, gold, shown, choose, taught)
    words = dict(sorted(gold.parts_of_speech(matched.answers).items()))
    return Scores.of(tally, words, shown, unknown=unknown, repeated=repeated, baselines=baselines)


def cluster_key(words: Sequence[Word], verdicts: Sequence[Verdicts]) -> list[KeyLine]:
    """A setting's clusters for each word's test contexts, as lines that the official programs score as we do.

    The heaviest cluster comes first, for 2010's program, and is strictly the heaviest, for 2007's.
    """
    lines = []
    for word, found in zip(words, verdicts, strict=True):
        name, (offsets, labels, values, _) = key_word(word.contexts.word), found.graded
        instances, entries = (
            word.contexts.instances[word.contexts.test],
            [*zip(labels.tolist(), values.tolist(), strict=True)],
        )
        for instance, top, (start, stop) in zip(instances, found.clusters.tolist(), pairwise(offsets), strict=True):
            if top >= 0:
                clusters, weights = zip(*_heaviest_first(dict(entries[start:stop]), top), strict=True)
                named = tuple(f"{name}.{cluster}" for cluster in clusters)
                lines.append(KeyLine(name, instance.id, named, () if weights == (1,) else weights))
    return lines


def _heaviest_first(weights: dict[int, float], top: int) -> list[tuple[int, float]]:
    if (most := weights.pop(top)) <= 0:
        return [(top, 1.0)]
    rest = [(cluster, min(weight, math.nextafter(most, 0))) for cluster, weight in weights.items() if weight > 0]
    return [(top, most), *sorted(rest, key=lambda entry: -entry[1])]


def baseline_answer(name: str, instance: KeyLine) -> KeyLine:
    return KeyLine(instance.word, instance.id, (BASELINES[name](instance),))


def tally_clusters(
    answers: Sequence[KeyLine | None],
    gold: Gold,
    measures: Sequence[Measure],
    choose: str = "official",
    taught: Taught | None = None,
) -> Tally:
    """The measures' cells for each of the key's words, in code-point order."""
    means, cells, totals = computed_means(measures), [], []
    for word, rows in sorted(gold.rows_by_word.items()):
        examples = (taught or {}).get(word, ())
        training = Training.from_tags([line.labels for line, _ in examples], len(rows))
        key = WordKey(training, [gold.lines[row].labels for row in rows], [gold.lines[row].weights for row in rows])
        lines = [line or _NO_ANSWER for line in (*(line for _, line in examples), *(answers[row] for row in rows))]
        clusters = weights_of([line.labels for line in lines], list(map(_weights, lines)))
        outcome = _Listed(key, {"clusters": clusters}, lines[-len(rows) :], choose)
        with interpreted():
            cells.append(compute_cells(means.values(), outcome))
        totals.append(len(rows))
    return Tally(dict(zip(means, np.array(cells, dtype=float).T, strict=True)), np.array(totals))


@dataclass(eq=False)
class _Listed(Outcome):
    """Clusters as a file lists them, which each year's program reads in its own way."""

    lines: Sequence[KeyLine]
    choose: str

    @cached_property
    def first(self) -> Ints:
        return self._numbered([line.labels[:1] for line in self.lines])

    @cached_property
    def top(self) -> Ints:
        return self.first if self.choose == "first" else self._numbered(list(map(_heaviest, self.lines)))

    @cached_property
    def table_of_2010(self) -> Ints:
        return contingency(self.key.senses, self.first) if self.choose == "official" else self.table

    @cached_property
    def graded(self) -> Floats:
        labels, weights = [line.labels for line in self.lines], [line.weights for line in self.lines]
        return fuzzy.memberships(weights_of(labels, weights))

    @staticmethod
    def _numbered(clusters: list[tuple[str, ...]]) -> Ints:
        return numbered([(), *clusters])[1:] - 1


def _weights(line: KeyLine) -> list[float]:
    return [1.0 if weight is None else weight for weight in line.weights or [1.0] * len(line.labels)]


def _heaviest(line: KeyLine) -> tuple[str, ...]:
    """Clusters that tie name a new cluster together."""
    if len(line.labels) < 2:
        return line.labels
    most = max(weights := _weights(line))
    return tuple(label for label, weight in zip(line.labels, weights, strict=True) if weight == most)


def _taught(mapping: Gold, answers: Sequence[KeyLine | None], gold: Gold) -> Taught:
    if not any(answers):
        raise WsdError(
            f"{mapping.path}: none of its instances has a cluster, so there is nothing to learn a mapping from. "
            "The answers must cover the instances of both keys."
        )
    seen = [line for line in gold.match(mapping.lines).answers if line]
    report_lines(mapping.path, seen, "instances that are also scored make the supervised figures too high")
    instances = defaultdict[str, list[tuple[KeyLine, KeyLine | None]]](list)
    for rows in mapping.rows_by_word.values():
        for word in gold.words_of(mapping.lines[rows[0]]):
            instances[word] += [(mapping.lines[row], answers[row]) for row in rows]
    return instances


def _mapped(mean: Mean) -> Mean:
    side = ("correct", "attempted").index(mean.column)
    return mean._replace(compute=lambda outcome: float(outcome.mapped[side].sum()))


_SUPERVISED = [
    replace(measure, name=f"supervised_{measure.name}", means=tuple(map(_mapped, measure.means)))
    for measure in OF_ANSWERS
]
_DESCRIPTIVE = [
    Measure(mean.column, mean.column, "nothing", (mean,))
    for mean in (
        Mean("clusters", "all words", lambda outcome: int(outcome.top.max()) + 1),
        Mean("coverage", "total", lambda outcome: int((outcome.top >= 0).sum())),
    )
]
