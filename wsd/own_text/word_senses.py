"""Running a system on one word's occurrences, and describing the senses that it finds."""

from collections.abc import Sequence
from typing import NamedTuple

from sweep.engine.plan import run_setting
from wsd_core.arrays import Floats, Ints, scale_to_unit_rows
from wsd_core.corpus.contexts import Contexts, Training, Word
from wsd_core.extraction.find import Occurrence
from wsd_core.graph.cooccurrence import Graph
from wsd_core.graph.word_clusters import WordClusters
from wsd_core.induction import description
from wsd_core.induction.context_vectors import Bags, bag_words, embed_contexts, membership
from wsd_core.induction.hub_tree import Branch, hub_tree, scaled_graph
from wsd_core.induction.inventory import Decisions, decide, group_clusters
from wsd_core.induction.sense_words import learn_words
from wsd_core.stages import Setting, System
from wsd_core.text.analyser import analyse
from wsd_core.text.content import content_words
from wsd_core.text.tokens import ContentWords, Tokens


class WordSenses(NamedTuple):
    """Words are numbered as in `bags.lemmas`, senses by falling size, and contexts as `occurrences` are."""

    occurrences: Sequence[Occurrence]
    bags: Bags
    decisions: Decisions
    names: list[str]
    typical: list[list[int]]
    examples: list[list[int]]
    likeness: Floats
    marks: list[list[list[int]]]
    """Per context: the spans of the words that speak for its sense."""
    marks_decided: bool
    """False where the system does not go by words, so that the marked ones are only typical."""
    branches: list[Branch]
    graph: Graph
    tree: WordClusters | None
    model: object
    sense_of_cluster: Ints


def as_word(word: str, occurrences: Sequence[Occurrence], language: str, stopwords: frozenset[str] | None) -> Word:
    """All as test contexts, in their order, and without any tags that their files had."""
    instances = tuple(instance._replace(split="test", senses=()) for instance, *_ in occurrences)
    contexts = Contexts(word, instances, 0, len(instances), language, stopwords)
    return Word(contexts, Training.from_tags([], len(instances)), ((),) * len(instances))


def words_of(tokens: Tokens, setting: Setting) -> ContentWords:
    return content_words(tokens, pos=str(setting.get("pos", "n")))


def find_senses(
    word: Word, occurrences: Sequence[Occurrence], system: System, setting: Setting, senses: int | None
) -> WordSenses | None:
    """None if the system puts no context in any cluster."""
    display, learnt = system.display, system.model.learnt if system.model else {}
    shown = filter(None, (display.evidence, display.graph, display.tree))
    (outputs,) = run_setting(system, [word], setting, ["clusters", *learnt, *shown])
    clusters = outputs["clusters"]
    if not len(clusters.labels):
        return None
    tokens = analyse([word.contexts])[0]
    words = words_of(tokens, setting)
    bags = bag_words(words)
    vectors = embed_contexts(bags)
    sense_of_cluster = group_clusters(clusters, vectors, senses)
    decisions = decide(clusters, sense_of_cluster)
    typical = description.typical_words(bags, decisions.sense)
    centres = scale_to_unit_rows(membership(decisions.sense, len(typical)) @ vectors)

    if display.evidence:
        evidence = description.word_evidence(outputs[display.evidence], words.lemmas, sense_of_cluster)
    else:
        evidence = learn_words(bags, decisions.sense).evidence_for(words.lemmas)[0]
    tree = outputs[display.tree] if display.tree else None
    hubs = {tree.lemmas[hub] for hub in tree.hubs.tolist()} if tree else set()
    return WordSenses(
        occurrences,
        bags,
        decisions,
        names=[words.lemmas[own[0]] if own else f"sense {n}" for n, own in enumerate(typical, 1)],
        typical=typical,
        examples=description.best_examples(bags, decisions, typical),
        likeness=centres @ centres.T,
        marks=description.word_spans(tokens, words.lemmas, description.deciding_words(bags, evidence, decisions.sense)),
        marks_decided=bool(display.evidence),
        branches=hub_tree(words, decisions.sense, typical, hubs),
        graph=outputs[display.graph] if display.graph else scaled_graph(words),
        tree=tree,
        model=next((outputs[stage] for stage in learnt), None),
        sense_of_cluster=sense_of_cluster,
    )
