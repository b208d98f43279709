"""Learning from a user's examples, on top of a saved model's senses.

Examples are of two kinds. An *inventory* has names of its own, in which all lines are then answered. *Corrections*
amend the model's senses: they have at most one new name, or are the page's export. A line then changes its sense
only in a way that some example shows.
"""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from sweep.engine.plan import run_setting
from wsd.own_text.taggers import Known, Learnt, Tagger, as_split, checksums, learnt_stages, weigh
from wsd_core.arrays import Flags, Floats
from wsd_core.corpus.contexts import Word
from wsd_core.corpus.model import Instance
from wsd_core.induction.inventory import Decisions, likeliest
from wsd_core.systems.few_shot import FEW_SHOT
from wsd_core.weights import Weights

log = logging.getLogger(__name__)

FEWEST_PROTOTYPES = 6
"""A sense of the model is taught by this many of its lines, or by as many as a correction has. With fewer, an added
sense spreads far beyond its examples, and with many more it is drowned out."""
TYPICAL = 0.3
"""Examples stand for a whole sense if, on average, they are nearer its centre than this part of its lines."""
FEWEST_TO_MERGE = 3
MARGIN = 20
"""A line leaves the model's sense only for one that is so many times likelier. Few examples make a classifier rash."""
MOST_UNTAGGED = 3000


class Lines(NamedTuple):
    instances: Sequence[Instance]
    induced: Decisions
    """What the saved model says of them."""

    def where(self, kept: Flags) -> Lines:
        return Lines(list(compress(self.instances, kept)), self.induced.take(np.flatnonzero(kept)))

    def then(self, others: Lines) -> Lines:
        sense = np.append(self.induced.sense, others.induced.sense)
        confidence = np.append(self.induced.confidence, others.induced.confidence)
        return Lines([*self.instances, *others.instances], Decisions(sense, confidence))


def learn_and_answer(
    tagger: Tagger, examples: Lines, untagged: Lines, new: Lines, page_names: Sequence[str] | None = None
) -> tuple[Sequence[str], Decisions]:
    """The senses after the examples, and their decisions on the `new` lines. An example keeps its own tag.

    `page_names` are what an export calls the model's senses. Without them, the examples must show that.
    """
    untagged, known = _distinct(untagged, examples), page_names or tagger.names
    spelt = {name.casefold(): name for name in known}
    given = [one.senses[0] for one in examples.instances]
    if page_names or len({tag for tag in given if tag.casefold() not in spelt}) < 2:
        given = [tag if tag in known else spelt.get(tag.casefold(), tag) for tag in given]
        respelt = [one._replace(senses=(tag,), weights=()) for one, tag in zip(examples.instances, given, strict=True)]
        names, decisions = _corrected(tagger, examples._replace(instances=respelt), untagged, new, page_names)
    else:
        for sense in sorted(set(range(len(tagger.names))) - set(examples.induced.sense.tolist())):
            log.info("%s: no example is in the sense %s. Its lines take your names.", tagger.word, tagger.names[sense])
        names, probabilities = _learn_and_weigh(tagger, examples, untagged, new)
        decisions = likeliest(probabilities)
    tags = np.array([names.index(tag) for tag in given], dtype=np.int64)
    return names, Known(checksums(examples.instances), tags, np.ones(len(tags))).overrule(new.instances, decisions)


def _corrected(
    tagger: Tagger, examples: Lines, untagged: Lines, new: Lines, page_names: Sequence[str] | None
) -> tuple[list[str], Decisions]:
    of_examples, of_untagged = np.split(_centrality(tagger, examples.then(untagged)), [len(examples.instances)])
    defaults = page_names or _default_names(tagger, examples, of_examples)
    if not examples.instances:
        names = list(dict.fromkeys(defaults))
        return names, new.induced._replace(sense=np.array([*map(names.index, defaults), -1])[new.induced.sense])
    most_of_a_name = max(Counter(one.senses[0] for one in examples.instances).values())
    prototypes, untagged = _prototypes(untagged, of_untagged, defaults, max(FEWEST_PROTOTYPES, most_of_a_name))
    # What users add or move is seldom the common case, so no sense is favoured for its size.
    learnt, probabilities = _learn_and_weigh(tagger, examples.then(prototypes), untagged, new, prior=0)
    names = list(dict.fromkeys([*learnt, *defaults]))
    probabilities = np.pad(probabilities, ((0, 0), (0, len(names) - len(learnt))))
    allowed = _allowed(names, defaults, examples)[new.induced.sense]
    is_own = np.array([[name == own for name in names] for own in [*defaults, None]])[new.induced.sense]
    sense = np.where(allowed, probabilities * np.where(is_own, MARGIN, 1), -1).argmax(axis=1)
    # Where the examples leave no choice, the model knows best how sure it is.
    is_open = allowed.sum(axis=1) > 1
    return names, Decisions(
        sense, np.where(is_open, probabilities[np.arange(len(sense)), sense], new.induced.confidence)
    )


def _distinct(untagged: Lines, examples: Lines) -> Lines:
    """A sample, which their order does not decide, of the lines that are no examples."""
    values, first = np.unique(checksums(untagged.instances), return_index=True)
    rows = first[~np.isin(values, checksums(examples.instances))][:MOST_UNTAGGED]
    return untagged.where(np.isin(np.arange(len(untagged.instances)), rows))


def _centrality(tagger: Tagger, lines: Lines) -> Floats:
    """Per line: the part of its sense's lines that lie farther from that sense's centre."""
    word = tagger.analysis.word(tagger.word, as_split(lines.instances))
    (outputs,) = run_setting(FEW_SHOT, [word], FEW_SHOT.setting({}), ["theme_vectors"])
    vectors, ranks = outputs["theme_vectors"][np.argsort(word.contexts.positions)], np.zeros(len(lines.instances))
    for sense in range(len(tagger.names)):
        rows = np.flatnonzero(lines.induced.sense == sense)
        ranks[rows] = ((vectors[rows] @ vectors[rows].sum(axis=0)).argsort().argsort() + 0.5) / max(len(rows), 1)
    return ranks


def _default_names(tagger: Tagger, examples: Lines, centrality: Floats) -> list[str]:
    """For each of the model's senses: the name that its lines bear unless the examples move them."""
    tags, names = np.array([one.senses[0] for one in examples.instances], dtype=object), []
    for sense, name in enumerate(tagger.names):
        is_inside = examples.induced.sense == sense
        if is_inside.any() and name not in tags:
            ((tag, count),) = Counter(tags[is_inside]).most_common(1)
            is_typical = centrality[is_inside & (tags == tag)].mean() >= TYPICAL
            if is_typical and (count >= FEWEST_TO_MERGE or tag not in tagger.names):
                log.info(
                    "%s: the sense %s is your %s. An example named %s would keep it.", tagger.word, name, tag, name
                )
                name = tag
        names.append(name)
    return names


def _prototypes(untagged: Lines, centrality: Floats, defaults: Sequence[str], each: int) -> tuple[Lines, Lines]:
    """Lines from the central half of each sense, tagged with its name; and the other lines."""
    is_chosen = np.zeros(len(centrality), np.bool_)
    for sense in range(len(defaults)):
        rows = np.flatnonzero((untagged.induced.sense == sense) & (centrality >= 0.5))
        is_chosen[rows[centrality[rows].argsort()][np.linspace(0, len(rows) - 1, min(each, len(rows)), dtype=int)]] = (
            True
        )
    instances, induced = untagged.where(is_chosen)
    tagged = [one._replace(senses=(defaults[sense],)) for one, sense in zip(instances, induced.sense, strict=True)]
    return Lines(tagged, induced), untagged.where(~is_chosen)


def _allowed(names: list[str], defaults: Sequence[str], examples: Lines) -> Flags:
    """Per sense of the model, and last for no sense: which of the `names` its lines may take."""
    allowed = np.array(
        [[name == own or name not in defaults for name in names] for own in defaults] + [[True] * len(names)]
    )
    allowed[examples.induced.sense, [names.index(one.senses[0]) for one in examples.instances]] = True
    return allowed


def _learn_and_weigh(
    tagger: Tagger, examples: Lines, untagged: Lines, new: Lines, **changes: float
) -> tuple[list[str], Floats]:
    """The system `few-shot`, with the saved model's senses in place of those that it would induce itself."""
    tagged = [one._replace(split="train") for one in examples.instances]
    word = tagger.analysis.word(tagger.word, [*tagged, *as_split(untagged.instances, "base")])
    given = {"induced": _weights(examples.then(untagged).induced, word, len(tagger.names))}
    setting, wanted = FEW_SHOT.setting(changes), [stage for stage in learnt_stages(FEW_SHOT) if stage != "model"]
    (outputs,) = run_setting(FEW_SHOT, [word], setting, wanted, given)
    asked = tagger.analysis.as_given(tagger.word, new.instances)
    induced = _weights(new.induced, asked, len(tagger.names))
    (weights,) = weigh(
        FEW_SHOT,
        [Learnt.of(FEW_SHOT, setting, tagger.analysis.language, outputs)],
        [asked],
        tagger.seed,
        induced=induced,
    )
    return list(word.training.senses), weights.to_dense()


def _weights(decisions: Decisions, word: Word, n_senses: int) -> Weights:
    """In the order of the word's contexts. What confidence leaves over is shared by the other senses."""
    sense, confidence = (column[:, None] for column in decisions.take(np.array(word.contexts.positions)))
    shares = np.where(sense == np.arange(n_senses), confidence, (1 - confidence) / max(n_senses - 1, 1))
    return Weights.from_dense(shares * (sense >= 0))
