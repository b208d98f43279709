"""Running a system on words' occurrences, and describing the senses that it finds."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sweep.engine.plan import run_setting
from wsd.own_text.taggers import Analysis, Known, Learnt, Tagger, as_split, checksums, learnt_stages, word_model
from wsd_core.arrays import Ints
from wsd_core.corpus.contexts import Contexts
from wsd_core.corpus.model import Instance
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
from wsd_core.text.tokens import Tokens

log = logging.getLogger(__name__)


class WordSenses(NamedTuple):
    """Words are numbered as in `bags.lemmas`, senses by falling size, and contexts as their lines are."""

    tagger: Tagger
    bags: Bags
    decisions: Decisions
    typical: list[list[int]]
    substitutes: list[list[str]]
    """Per sense: the words by which the system itself describes it, if it does."""
    examples: list[list[int]]
    marks: list[list[list[int]]]
    """Per context: the spans of the words that speak for its sense."""
    marks_decided: bool
    """False where the system does not go by words, so that the marked ones are only typical."""
    branches: list[Branch]
    graph: Graph
    tree: WordClusters | None

    @property
    def names(self) -> list[str]:
        return list(self.tagger.names)

    def on_lines(self, lines: Ints, n_lines: int) -> WordSenses:
        """With context i on line `lines[i]`. Any other line has no words and no sense."""
        context = np.full(n_lines, -1)
        context[lines] = np.arange(len(lines))
        return self._replace(
            bags=Bags.of(self.bags.lemmas, membership(lines, n_lines) @ self.bags.matrix),
            decisions=self.decisions.take(context),
            examples=[lines[rows].tolist() for rows in self.examples],
            marks=[self.marks[row] if row >= 0 else [] for row in context.tolist()],
        )


def find_senses(
    texts: Mapping[str, Sequence[Instance]],
    analysis: Analysis,
    system: System,
    setting: Setting,
    senses: int | None,
    seed: int,
) -> dict[str, WordSenses]:
    """Each word's senses, with its contexts in the order given."""
    words = [analysis.word(name, as_split(instances)) for name, instances in texts.items()]
    wanted = dict.fromkeys(["clusters", *learnt_stages(system), *filter(None, vars(system.display).values())])
    outputs = run_setting(system, words, setting, list(wanted), seed=seed)
    contexts, found = [word.contexts for word in words], {}
    for own, tokens, output in zip(contexts, analyse(contexts), outputs, strict=True):
        one = _described(own, tokens, output, analysis, system, setting, senses)
        found[own.word] = one.on_lines(np.array(own.positions), len(own))
    return found


def _described(
    contexts: Contexts,
    tokens: Tokens,
    outputs: Mapping[str, Any],
    analysis: Analysis,
    system: System,
    setting: Setting,
    senses: int | None,
) -> WordSenses:
    shown: dict[str, Any] = {part: outputs[stage] if stage else None for part, stage in vars(system.display).items()}
    words = content_words(tokens, pos=str(setting.get("pos", "n")))
    bags, clusters, naming = bag_words(words), outputs["clusters"], shown["naming"]
    sense_of_cluster = group_clusters(clusters, lambda: embed_contexts(naming or bags), senses)
    decisions = decide(clusters, sense_of_cluster)
    if not len(clusters.labels):
        log.warning(
            "%s: %s finds no cluster with this setting, so the word shows one sense.", contexts.word, system.name
        )
    typical = description.typical_words(bags, decisions.sense)
    substitutes = description.typical_substitutes(naming, decisions.sense) if naming else [[] for _ in typical]
    listed = [[words.lemmas[lemma] for lemma in own] for own in typical]
    names = description.sense_names(substitutes, listed, set(content_words(tokens, pos="n").lemmas))

    by_words = learn_words(bags, decisions.sense)
    tagger = Tagger(
        contexts.word, names, analysis, Learnt.of(system, setting, analysis.language, outputs), sense_of_cluster
    )
    if not (tagger.learnt.is_built_in and tagger.learnt.outputs):
        tagger = tagger._replace(stand_in=word_model(by_words._asdict(), setting))
    if tagger.stand_in or (system.model and system.model.weights != "clusters"):
        tagger = tagger._replace(known=Known(checksums(contexts.instances), *decisions))

    if len(names) == 1:
        # No word can speak for the only sense against another, so the typical ones are marked.
        evidence = np.isin(np.arange(len(words.lemmas)), typical[0])[:, None].astype(float)
    elif shown["evidence"]:
        evidence = description.word_evidence(shown["evidence"], words.lemmas, sense_of_cluster)
    else:
        evidence = by_words.evidence_for(words.lemmas)[0]
    tree = shown["tree"]
    return WordSenses(
        tagger,
        bags,
        decisions,
        typical,
        substitutes,
        examples=description.best_examples(contexts.texts, bags, decisions, typical),
        marks=description.word_spans(tokens, words.lemmas, description.deciding_words(bags, evidence, decisions.sense)),
        marks_decided=bool(shown["evidence"]) and len(names) > 1,
        branches=hub_tree(words, decisions.sense, typical, {tree.lemmas[hub] for hub in tree.hubs} if tree else set()),
        graph=shown["graph"] or scaled_graph(words),
        tree=tree,
    )
