"""Running a system on one word's occurrences, and describing the senses that it finds."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sweep.engine.plan import run_setting
from wsd_core.arrays import Floats, Ints
from wsd_core.corpus.contexts import Contexts, Training, Word
from wsd_core.extraction.find import Occurrence
from wsd_core.graph.cooccurrence import Graph
from wsd_core.graph.word_clusters import WordClusters
from wsd_core.induction import description
from wsd_core.induction.hub_tree import Branch, hub_tree
from wsd_core.induction.inventory import Decisions, decide, group_clusters
from wsd_core.induction.meaning import Bags, bag_words, embed_contexts, membership, unit_rows
from wsd_core.induction.scaled_graph import scaled_graph
from wsd_core.induction.sense_words import learn_words
from wsd_core.stages import Setting, System
from wsd_core.systems.text_stages import TOKENS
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
    wanted = [s.name for s in system.stages if s is TOKENS or s.name in ("graph", "tree", "model", "clusters")]
    (outputs,) = run_setting(system, [word], setting, wanted)
    clusters, model = outputs["clusters"], outputs.get("model")
    if not len(clusters.labels):
        return None
    tokens = outputs.get(TOKENS.name) or analyse([word.contexts])[0]
    words = words_of(tokens, setting)
    bags = bag_words(words)
    vectors = embed_contexts(bags)
    sense_of_cluster = group_clusters(clusters, vectors, senses)
    decisions = decide(clusters, sense_of_cluster)
    typical = description.typical_words(bags, decisions.sense)
    centres = unit_rows(membership(decisions.sense, len(typical)) @ vectors)

    evidence = description.word_evidence(model, words.lemmas, sense_of_cluster)
    marks_decided = evidence is not None
    if evidence is None:
        evidence = learn_words(bags, decisions.sense).evidence_for(words.lemmas)[0]
    tree = _of_type(WordClusters, outputs)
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
        marks_decided=marks_decided,
        branches=hub_tree(words, decisions.sense, typical, hubs),
        graph=_of_type(Graph, outputs) or scaled_graph(words),
        tree=tree,
        model=model,
        sense_of_cluster=sense_of_cluster,
    )


def _of_type(kind: type, outputs: dict[str, Any]) -> Any:
    return next((output for output in outputs.values() if isinstance(output, kind)), None)
