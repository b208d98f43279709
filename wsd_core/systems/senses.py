"""A handful of senses for people to read: HyperLex's hubs, merged by meaning and then refined."""

from wsd_core.graph.hub_scores import grow_tree
from wsd_core.graph.word_clusters import hub_vectors
from wsd_core.induction import context_vectors
from wsd_core.induction.hub_groups import MIN_SHARE, merge_hubs
from wsd_core.induction.hub_tree import MAX_HUBS, frequent_hubs, scaled_graph
from wsd_core.induction.sense_words import SenseWords, refine_senses, weigh_senses
from wsd_core.mapping.clusters_to_senses import map_by_top_cluster
from wsd_core.stages import Display, Model, Parameter, Stage, System
from wsd_core.systems.hyperlex import EVIDENCE
from wsd_core.systems.text_stages import TOKENS, words_stage

DECAY = Parameter("decay", context_vectors.DECAY, "the power of its distance by which a word is discounted", 0, 4)
MERGING = {
    "senses": Parameter("senses", 0, "the number of senses (0: its own choice)", low=0, high=MAX_HUBS),
    "detail": Parameter("detail", 0.8, "the part of the best modularity that the senses reach", low=0, high=1),
    "min_share": Parameter("min_share", MIN_SHARE, "a sense's least share of the contexts", low=0, high=0.5),
}

SENSES = System(
    "senses",
    [
        TOKENS,
        words_stage(pos="n"),
        Stage("graph", scaled_graph, ["words"]),
        Stage("hubs", frequent_hubs, ["graph"]),
        Stage("tree", grow_tree, ["graph", "hubs"]),
        Stage("by_hub", hub_vectors, ["tree", "words"]),
        Stage("bags", context_vectors.bag_words, ["words"], {"decay": DECAY}),
        Stage("vectors", context_vectors.embed_contexts, ["bags"]),
        Stage("partition", merge_hubs, ["vectors", "by_hub"], MERGING),
        Stage("model", refine_senses, ["bags", "partition"]),
        Stage("clusters", weigh_senses, ["model", "bags"]),
        Stage("answers", map_by_top_cluster, ["clusters", "training"]),
        EVIDENCE,
    ],
    model=Model({"model": SenseWords}),
    display=Display(evidence="evidence", graph="graph", tree="tree"),
)
