"""How many senses a word has. The contexts of any word fall into topics, but a split between senses passes two tests.

Its sides overlap little in their words, so the difference is a large one. And it helps to predict the words of contexts
that were left out of the counts, so it is more than luck. The constants were chosen on the development words.
"""

from collections.abc import Callable
from functools import cache, partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.induction.context_vectors import Bags, bag_words, one_hot
from wsd_core.induction.hub_groups import group_by_hubs
from wsd_core.induction.sense_words import prune, regroup
from wsd_core.text.content import content_words
from wsd_core.text.tokens import ContentWords, Tokens
from wsd_core.weights import Weights

MOST_TOPICS, MOST_SENSES, FEWEST_MEMBERS = 14, 8, 3
NEAR_DECAY = 1.2
NOUN_OVERLAP, NEAR_OVERLAP = 0.39, 0.375
"""The cosines, by nouns and by the nearest words, that count as an overlap of 1 in an even split."""
NOUN_STRICTNESS, NEAR_STRICTNESS = 0.6, 0.46
"""The powers of a split's balance that lower those cosines, because every sense has some small, odd corner."""
CHANCE = 30
"""The nearest words are few, so two small sides often share none by luck. This scales the allowance for that."""
FIRST_Z, LATER_Z = 4.5, 3.3
"""How many standard errors the mean gain must lie above 0: to show a second sense, and to show further ones."""
LEAST_GAIN = 0.52
"""What a first split must gain, in nats per context if it is even. One frequent collocation alone gains less."""
PRIOR_COUNT, TRUST = 4.0, 2.25
"""For the gain: the count that pulls each word toward both sides alike, and what n words count as, over sqrt(n)."""
CLEAR_CUT, CLEAR_DISCOUNT = 5.0, 0.75
"""Sides that lie so many standard deviations apart have hardly a context between them. Both tests are then easier."""
RARE = 0.15
"""A sense with less than this share is only pruned, since regrouping would fill it with the others' strays."""
FINAL_ROUNDS = 12

type Group = tuple[int, ...]
"""Some topics."""
type Splitter = Callable[[tuple[Group, ...]], list[Split]]


class Topics(NamedTuple):
    labels: Ints
    """Per context: its topic, or -1."""
    links: Floats
    """Per pair of topics, the sum of the cosines between their contexts: first by nouns, then by the nearest words."""


class Split(NamedTuple):
    overlap: float
    least_detail: float
    """The overlap, discounted if the split is clear-cut."""
    z: float
    """The mean gain in standard errors, or 0 if it is too small for a first split."""
    sides: tuple[Group, ...]


def find_topics(bags: Bags, by_hub: Weights, words: ContentWords, tokens: Tokens) -> Topics:
    """More groups than the word has senses, so that a rare sense gets one of its own."""
    # Among n contexts, z is at most sqrt(n).
    if bags.n_contexts < FIRST_Z**2:
        return Topics(np.zeros(bags.n_contexts, np.int64), np.zeros((2, 1, 1)))
    labels = group_by_hubs(bags.recurring(), by_hub, min(int(0.6 * np.sqrt(bags.n_contexts)), MOST_TOPICS))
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
    """Each context's sense, or -1, for all the settings at once: most of them agree.

    If the tests give another number than the `senses` asked for, hubs simply merge down to that number.
    """
    one_sense, every_topic = np.zeros(bags.n_contexts, np.int64), tuple(range(topics.links.shape[1]))
    if bags.n_contexts < 2 * FEWEST_MEMBERS or (len(every_topic) < 2 and senses.max() < 2):
        return [one_sense], np.zeros(len(senses), np.int64)
    bags = bags.recurring()
    candidates = cache(partial(_candidate_splits, topics, bags))

    @cache
    def label(groups: tuple[Group, ...], wanted: int, share: float) -> Ints:
        if wanted and len(groups) != wanted:
            return group_by_hubs(bags, by_hub, wanted, min_share=share, fewest=FEWEST_MEMBERS)
        if len(groups) == 1:
            return one_sense
        labels = _group_of_topic(topics, groups)[topics.labels]
        is_rare, floor = np.bincount(labels + 1)[1:] < RARE * len(labels), _floor(bags, share)
        if is_rare.any():
            return prune(bags, labels, is_rare, fewest=floor)
        return regroup(bags, labels, FINAL_ROUNDS, fewest=floor)

    found: dict[bytes, int] = {}
    index = []
    for wanted, max_overlap, share in zip(senses.tolist(), detail.tolist(), min_share.tolist(), strict=True):
        splits_of = partial(candidates, min_share=share)
        groups = _rejoin(_split_up(every_topic, splits_of, max_overlap), splits_of, max_overlap)
        index.append(found.setdefault(label(groups, wanted, share).tobytes(), len(found)))
    return [np.frombuffer(labels, np.int64) for labels in found], np.array(index)


def _split_up(whole: Group, splits_of: Splitter, max_overlap: float) -> set[Group]:
    """Make the least overlapping split that passes both tests, again and again."""
    groups = {whole}
    while True:
        least_z = FIRST_Z if len(groups) == 1 else LATER_Z
        splits = [(split, group) for group in groups for split in splits_of(tuple(zip(group)))]
        passing = [
            (split, group) for split, group in splits if split.least_detail <= max_overlap and split.z >= least_z
        ]
        if not passing:
            return groups
        split, group = min(passing)
        groups = groups - {group} | set(split.sides)


def _rejoin(groups: set[Group], splits_of: Splitter, max_overlap: float) -> tuple[Group, ...]:
    """Join the groups that overlap too much. A topic may have left its sense only in the company of a rare one."""

    def overlap(pair: tuple[Group, Group]) -> float:
        return min((split.least_detail for split in splits_of(pair)), default=np.inf)

    while len(groups) > 2:
        one, other = pair = max(combinations(sorted(groups), 2), key=overlap)
        if overlap(pair) <= max_overlap and len(groups) <= MOST_SENSES:
            break
        groups = groups - {one, other} | {tuple(sorted(one + other))}
    return tuple(sorted(groups))


def _floor(bags: Bags, min_share: float) -> float:
    return max(FEWEST_MEMBERS, min_share * bags.n_contexts)


def _group_of_topic(topics: Topics, groups: tuple[Group, ...]) -> Ints:
    """-1 for a topic in none of them, and in a last cell for the contexts that have no topic."""
    group_of_topic = np.full(topics.links.shape[1] + 1, -1)
    for number, group in enumerate(groups):
        group_of_topic[list(group)] = number
    return group_of_topic


def _candidate_splits(topics: Topics, bags: Bags, groups: tuple[Group, ...], *, min_share: float) -> list[Split]:
    """Of all ways to put these groups on two sides: the broadest, and the least overlapping, even or not."""
    if len(groups) < 2:
        return []
    members = one_hot(_group_of_topic(topics, groups))[:-1]
    sizes, links = np.bincount(topics.labels + 1)[1:] @ members, members.T @ topics.links @ members
    ways = _ways_to_part(len(groups))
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
    for way in {modularity.argmax(), *((overlap / balance**power).argmin() for power in range(3))}:
        if overlap[way] * CLEAR_DISCOUNT <= 1:
            sides = tuple(tuple(np.flatnonzero(members @ on).tolist()) for on in (ways[way], 1 - ways[way]))
            gains, separation = _predict_left_out(bags, _group_of_topic(topics, sides)[topics.labels])
            discount = CLEAR_DISCOUNT if separation > CLEAR_CUT else 1
            matters = not members.any(axis=1).all() or gains.mean() > discount * LEAST_GAIN * balance[way]
            z = float(gains.sum() / np.sqrt(gains @ gains + 1e-12)) if matters else 0
            splits.append(Split(overlap[way], discount * overlap[way], z, sides))
    return splits


@cache
def _ways_to_part(n_groups: int) -> Floats:
    """A row per way, with 1 for each group on its first side."""
    return (np.arange(1, 2**n_groups // 2)[:, None] >> np.arange(n_groups) & 1).astype(float)


def _predict_left_out(bags: Bags, side: Ints) -> tuple[Floats, float]:
    """Judge each context on side 0 or 1 by all the others: its gain; and how far apart the sides' log-odds lie.

    The gain is how much better, in nats, two senses predict its words than one does. Its own side is not given away:
    the prediction is a mixture of both.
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
    as_own, as_other = np.log(prior) + fit(own, own_part), np.log1p(-prior) + fit(other, 1 - own_part)
    odds = [(as_own - as_other)[side == number] for number in (0, 1)]
    separation = (odds[0].mean() + odds[1].mean()) / np.sqrt((odds[0].var() + odds[1].var()) / 2 + 1e-9)
    return np.logaddexp(as_own, as_other)[side >= 0], separation
