"""How many senses a word has. The contexts of any word fall into topics, but a split between senses passes two tests.

Its sides overlap little in their words, so the difference is a large one. And it helps to predict the words of contexts
that were left out of the counts, so it is more than luck. The constants were chosen on the development words.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.induction.context_vectors import Bags, bag_words, one_hot
from wsd_core.induction.hub_groups import group_by_hubs
from wsd_core.induction.sense_words import regroup
from wsd_core.text.content import content_words
from wsd_core.text.tokens import ContentWords, Tokens
from wsd_core.weights import Weights

MOST_TOPICS, MOST_SENSES, FEWEST_MEMBERS = 14, 8, 3
NEAR_DECAY = 1.2
NOUN_OVERLAP, NEAR_OVERLAP = 0.35, 0.375
"""The cosines, by nouns and by the nearest words, that count as an overlap of 1 in an even split."""
NOUN_STRICTNESS, NEAR_STRICTNESS = 0.55, 0.42
"""The powers of a split's balance that lower those cosines, because every sense has some small, odd corner."""
CHANCE = 30
"""The nearest words are few, so two small sides often share none by luck. This scales the allowance for that."""
FIRST_Z, LATER_Z = 4.5, 3.3
"""How many standard errors the mean gain must lie above 0: to show a second sense, and to show further ones."""
LEAST_GAIN = 0.45
"""In nats per context, for an even split. One frequent collocation alone gains less."""
PRIOR_COUNT, TRUST = 4.0, 2.25
"""For the gain: the count that pulls each word toward both sides alike, and what n words count as, over sqrt(n)."""
RARE = 0.15
"""Refining would fill a sense with less than this share with the stray contexts of the others."""
FINAL_ROUNDS = 12

type Group = tuple[int, ...]
"""Some topics."""


class Topics(NamedTuple):
    labels: Ints
    """Per context: its topic, or -1."""
    links: Floats
    """Per pair of topics, the sum of the cosines between their contexts: first by nouns, then by the nearest words."""


class Split(NamedTuple):
    overlap: float
    z: float
    """The mean gain in standard errors, or 0 if it is too small to matter."""
    sides: tuple[Group, ...]


def find_topics(bags: Bags, by_hub: Weights, words: ContentWords, tokens: Tokens) -> Topics:
    """More groups than the word has senses, so that a rare sense gets one of its own."""
    # Among n contexts, z is at most sqrt(n).
    if bags.n_contexts < FIRST_Z**2:
        return Topics(np.zeros(bags.n_contexts, np.int64), np.zeros((2, 1, 1)))
    labels = group_by_hubs(bags.recurring(), by_hub, min(int(0.75 * np.sqrt(bags.n_contexts)), MOST_TOPICS))
    nouns = bag_words(content_words(tokens, pos="n"), decay=0).recurring().tf_idf(0.5)
    near = bag_words(words, decay=NEAR_DECAY).recurring().tf_idf()
    members, links = one_hot(labels), []
    for rows in nouns, near:
        sums = rows.by_lemma(members)
        links.append(sums.T @ sums - np.diag((np.diff(rows.offsets) > 0) @ members))
    return Topics(labels, np.array(links))


def split_into_senses(
    topics: Topics, bags: Bags, by_hub: Weights, *, senses: Ints, detail: Floats, min_share: Floats
) -> tuple[list[Ints], Ints]:
    """Each context's sense, or -1, for all the settings at once: most of them agree."""
    one_sense, every_topic = np.zeros(bags.n_contexts, np.int64), tuple(range(topics.links.shape[1]))
    if bags.n_contexts < 2 * FEWEST_MEMBERS or (len(every_topic) < 2 and senses.max() < 2):
        return [one_sense], np.zeros(len(senses), np.int64)
    bags = bags.recurring()
    candidates = cache(partial(_candidate_splits, topics, bags))

    @cache
    def label(groups: tuple[Group, ...], wanted: int, share: float) -> Ints:
        if len(groups) < wanted:
            return group_by_hubs(bags, by_hub, wanted, min_share=share, fewest=1)
        if len(groups) == 1:
            return one_sense
        labels = _label_contexts(topics, groups)
        has_rare = np.bincount(labels + 1)[1:].min() < RARE * len(labels)
        return labels if has_rare else regroup(bags, labels, FINAL_ROUNDS, fewest=_floor(bags, share))

    found: dict[bytes, int] = {}
    index = []
    for wanted, max_overlap, share in zip(senses.tolist(), detail.tolist(), min_share.tolist(), strict=True):
        groups = _split_up(every_topic, partial(candidates, min_share=share), max_overlap, wanted or MOST_SENSES)
        index.append(found.setdefault(label(groups, wanted, share).tobytes(), len(found)))
    return [np.frombuffer(labels, np.int64) for labels in found], np.array(index)


def _split_up(
    whole: Group, candidates: Callable[[Group], list[Split]], max_overlap: float, most: int
) -> tuple[Group, ...]:
    """Make the least overlapping split that passes both tests, again and again."""
    groups = {whole}
    while len(groups) < most:
        least_z = FIRST_Z if len(groups) == 1 else LATER_Z
        splits = [(split, group) for group in groups for split in candidates(group)]
        passing = [(split, group) for split, group in splits if split.overlap <= max_overlap and split.z >= least_z]
        if not passing:
            break
        split, group = min(passing)
        groups = groups - {group} | set(split.sides)
    return tuple(sorted(groups))


def _floor(bags: Bags, min_share: float) -> float:
    return max(FEWEST_MEMBERS, min_share * bags.n_contexts)


def _label_contexts(topics: Topics, groups: tuple[Group, ...]) -> Ints:
    group_of_topic = np.full(topics.links.shape[1] + 1, -1)
    for number, group in enumerate(groups):
        group_of_topic[list(group)] = number
    return group_of_topic[topics.labels]


def _candidate_splits(topics: Topics, bags: Bags, group: Group, *, min_share: float) -> list[Split]:
    """Of all ways to part these topics in two: the least overlapping, and the broadest."""
    own = np.array(group, dtype=np.int64)
    sizes, links = np.bincount(topics.labels + 1)[own + 1], topics.links[:, own][:, :, own]
    ways = _ways_to_part(len(own))
    n_first = ways @ sizes
    allowed = np.minimum(n_first, sizes.sum() - n_first) >= _floor(bags, min_share)
    if not allowed.any():
        return []
    ways, n_first, n_second = ways[allowed], n_first[allowed], sizes.sum() - n_first[allowed]

    total = links.sum(axis=(1, 2))[:, None]
    within_first = np.einsum("vwt,wt->vw", ways @ links, ways)
    across = links.sum(axis=2) @ ways.T - within_first
    within_second = total - within_first - 2 * across
    # The cosine of the two sides' mean vectors, without the bias of a context's likeness to itself.
    cohesion = (within_first / (n_first * (n_first - 1))) * (within_second / (n_second * (n_second - 1)))
    n_pairs = n_first * n_second
    by_nouns, by_near = ((across / n_pairs + 1e-9) / np.sqrt(cohesion.clip(1e-18))).clip(0, 1)
    by_near += CHANCE / n_pairs**0.6
    balance = 4 * n_pairs / sizes.sum() ** 2
    overlap = np.minimum(
        by_nouns / (NOUN_OVERLAP * balance**NOUN_STRICTNESS), by_near / (NEAR_OVERLAP * balance**NEAR_STRICTNESS)
    )
    modularity = ((within_first * within_second - across**2) / (total**2 + 1e-9)).sum(axis=0)

    splits = []
    for way in {overlap.argmin(), modularity.argmax()}:
        if overlap[way] <= 1:
            sides = tuple(tuple(own[ways[way] == side].tolist()) for side in (0, 1))
            gains = _gains(bags, _label_contexts(topics, sides))
            z = gains.sum() / np.sqrt(gains @ gains) if gains.mean() > LEAST_GAIN * balance[way] else 0
            splits.append(Split(overlap[way], z, sides))
    return splits


@cache
def _ways_to_part(n_topics: int) -> Floats:
    """A row per way, with 1 for each topic on its first side."""
    return (np.arange(1, 2**n_topics // 2)[:, None] >> np.arange(n_topics) & 1).astype(float)


def _gains(bags: Bags, side: Ints) -> Floats:
    """Per context on side 0 or 1: how much better, in nats, the others predict its words as two senses than as one.

    Its own side is not given away: the prediction is a mixture of both.
    """
    context = bags.context
    inside = side[context] >= 0
    context, lemma, weight = context[inside], bags.lemma[inside], bags.weight[inside] / bags.weight.mean()
    counts = np.bincount(2 * lemma + side[context], weight, 2 * len(bags.lemmas)).reshape(-1, 2)
    own, other = counts[lemma, side[context]] - weight, counts[lemma, 1 - side[context]]
    length, totals = np.bincount(context, weight, len(side)), counts.sum(axis=0)
    own_part = ((totals[side] - length + 0.5) / (totals.sum() - length + 1))[context]

    def fit(count: Floats, part_of_text: Floats) -> Floats:
        lift = np.log((count / part_of_text + PRIOR_COUNT) / (own + other + PRIOR_COUNT))
        return TRUST * np.bincount(context, weight * lift, len(side)) / np.sqrt(length.clip(0.1))

    prior = (np.bincount(side + 1)[1:][side] - 0.5) / (side >= 0).sum()
    return np.logaddexp(np.log(prior) + fit(own, own_part), np.log1p(-prior) + fit(other, 1 - own_part))[side >= 0]
