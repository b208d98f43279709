"""Scoring a file of induced clusters as SemEval-2007 task 2 and SemEval-2010 task 14 did."""

import logging
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path

import numpy as np

from wsd_core.arrays import Ints
from wsd_core.corpus.contexts import Training
from wsd_core.corpus.keys import KeyLine, read_key
from wsd_core.errors import WsdError, alternatives
from wsd_core.evaluation.clustering import CLUSTER_MEASURES, contingency
from wsd_core.evaluation.gold import Gold, report_if_unanswered, report_lines
from wsd_core.evaluation.scorecard import Figures, Scores, group_by_pos
from wsd_core.kernel import interpreted
from wsd_core.mapping.clusters_to_senses import map_clusters
from wsd_core.weights import Weights

log = logging.getLogger(__name__)

Listed = list[tuple[str, float]]
"""The clusters that a line lists for an instance, with their weights."""

CHOICES = ("official", "heaviest", "first")
_MEASURES_OF_2010 = ("v_measure", "paired_f")


def score_clusters(
    answers: str | Path,
    key: str | Path,
    *,
    mapping_key: str | Path | None = None,
    choose: str = "official",
    encoding: str | None = None,
) -> Scores:
    """The clustering measures and, with a `mapping_key`, the supervised evaluation, beside two baselines.

    `choose` says which of an instance's several clusters counts: the `heaviest`, as in 2007, or the `first`,
    as in 2010. With `official`, each measure follows the program that defined it.
    """
    if choose not in CHOICES:
        raise WsdError(f"There is no way to choose named {choose}. {alternatives(choose, CHOICES)}")
    gold, lines = Gold.read(key, encoding), read_key(answers, encoding)
    matched = gold.match(lines)
    report_if_unanswered(answers, matched)
    unknown, repeated = matched.unknown, matched.repeated
    mapping: dict[str, list[tuple[KeyLine, Listed]]] | None = None
    if mapping_key is not None:
        mapping_gold = Gold.read(mapping_key, encoding)
        for_mapping = mapping_gold.match(lines)
        mapping = _mapping_instances(mapping_key, mapping_gold, for_mapping.answers, gold)
        unknown = sorted(set(unknown) & set(for_mapping.unknown), key=lambda line: line.line)
        repeated = sorted({*repeated, *for_mapping.repeated}, key=lambda line: line.line)
    report_lines(answers, unknown, "instances that are in no key are not scored")
    report_lines(answers, repeated, "second answers for an instance are not scored")
    if any(line and _heaviest(_listed(line)) != line.labels[:1] for line in matched.answers):
        log.info("%s: where a line lists several clusters, --choose %s decides which counts.", answers, choose)

    words, one_cluster, one_per_instance = {}, [], []
    for word, rows in sorted(gold.rows_by_word.items()):
        taught = None if mapping is None else mapping[word]
        tags = None if taught is None else [line.labels for line, _ in taught]
        clusters = [listed for _, listed in taught or []] + [_listed(matched.answers[row]) for row in rows]
        senses = [gold.lines[row].labels for row in rows]
        words[word] = _score_word(clusters, tags, senses, choose)
        one_cluster.append(_score_word([[("", 1.0)]] * len(clusters), tags, senses, "first"))
        one_per_instance.append(_score_word([[(str(n), 1.0)] for n in range(len(clusters))], tags, senses, "first"))
    by_pos = group_by_pos(words, gold.parts_of_speech(matched.answers))
    pooled_by_pos = {pos: _pooled(group) for pos, group in by_pos.items()}
    baselines = {"one_cluster": _pooled(one_cluster), "one_per_instance": _pooled(one_per_instance)}
    return Scores(_pooled(list(words.values())), words, pooled_by_pos, unknown, repeated, baselines)


def measure_word(answers: Sequence[KeyLine | None], gold: list[tuple[str, ...]]) -> Figures:
    """The clustering measures for one word's instances."""
    return _score_word(list(map(_listed, answers)), None, gold, "official")


def _mapping_instances(
    path: str | Path, mapping: Gold, answers: Sequence[KeyLine | None], gold: Gold
) -> dict[str, list[tuple[KeyLine, Listed]]]:
    """By the scored key's words, the tagged instances to learn from, each with its clusters."""
    if not any(answers):
        raise WsdError(
            f"{path}: none of its instances has a cluster, so there is nothing to learn a mapping from. "
            "The answers must cover the instances of both keys."
        )
    seen = [line for line in gold.match(mapping.lines).answers if line]
    report_lines(path, seen, "instances that are also scored make the supervised figures too high")
    instances = defaultdict[str, list[tuple[KeyLine, Listed]]](list)
    for rows in mapping.rows_by_word.values():
        for word in gold.words_of(mapping.lines[rows[0]]):
            instances[word] += [(mapping.lines[row], _listed(answers[row])) for row in rows]
    return instances


def _score_word(
    clusters: list[Listed], taught: list[tuple[str, ...]] | None, gold: list[tuple[str, ...]], choose: str
) -> Figures:
    """`clusters` covers the mapping's instances, whose tags are `taught`, and then the `gold` ones."""
    scored, senses = clusters[-len(gold) :], _numbered(tags[0] for tags in gold)
    first = _numbered(listed[0][0] if listed else None for listed in scored)
    heaviest = first if choose == "first" else _numbered(map(_heaviest, scored))
    table = contingency(senses, heaviest)
    table_of_2010 = contingency(senses, first) if choose == "official" else table
    figures = {
        name: measure(table_of_2010 if name in _MEASURES_OF_2010 else table)
        for name, measure in CLUSTER_MEASURES.items()
    }
    if taught is not None:
        figures |= _supervised(clusters, Training.from_tags(taught, len(gold)), gold)
    answered = [bool(listed) for listed in scored]
    n_clusters = len(set(heaviest[answered].tolist()))
    return figures | {"clusters": n_clusters, "coverage": sum(answered) / len(gold), "total": len(gold)}


def _supervised(clusters: list[Listed], training: Training, gold: list[tuple[str, ...]]) -> Figures:
    labels = _numbered(label for listed in clusters for label, _ in listed)
    values = np.array([weight for listed in clusters for _, weight in listed])
    weights = Weights(np.cumsum([0, *map(len, clusters)]), labels, values, int(labels.max(initial=-1)) + 1)
    with interpreted():
        mapped = map_clusters(weights, training, soft=True, fall_back=False)
    answered = np.flatnonzero(np.diff(mapped.offsets))
    correct = sum(training.senses[n] in gold[row] for row, n in zip(answered, mapped.labels, strict=True))
    return {
        "supervised_precision": correct / max(1, len(answered)),
        "supervised_recall": correct / len(gold),
        "supervised_coverage": len(answered) / len(gold),
    }


def _pooled(words: Sequence[Figures]) -> Figures:
    """Means weighted by the words' instances, which for recall and coverage is the same as pooling."""
    total = sum(word["total"] for word in words)
    pooled = {name: sum(word[name] * word["total"] for word in words) / total for name in words[0]}
    if pooled.get("supervised_coverage"):
        pooled["supervised_precision"] = pooled["supervised_recall"] / pooled["supervised_coverage"]
    return pooled | {"clusters": sum(word["clusters"] for word in words) / len(words), "total": total}


def _listed(line: KeyLine | None) -> Listed:
    pairs = zip(line.labels, line.weights, strict=True) if line else ()
    return [(label, 1.0 if weight is None else weight) for label, weight in pairs]


def _heaviest(listed: Listed) -> tuple[str, ...]:
    """Clusters that tie name a new cluster together."""
    most = max((weight for _, weight in listed), default=0)
    return tuple(label for label, weight in listed if weight == most)


def _numbered(labels: Iterable[Hashable]) -> Ints:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], dtype=np.int64)
