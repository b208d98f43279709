"""A handful of senses for people to read, or only one: HyperLex's hubs, merged into topics and then tested."""

from wsd_core.graph.hub_scores import grow_tree
from wsd_core.graph.word_clusters import hub_vectors
from wsd_core.induction import context_vectors
from wsd_core.induction.hub_groups import MIN_SHARE
from wsd_core.induction.hub_tree import MAX_HUBS, frequent_hubs, scaled_graph
from wsd_core.induction.sense_splits import find_topics, split_into_senses
from wsd_core.induction.sense_words import SenseWords, learn_words, weigh_senses
from wsd_core.mapping.clusters_to_senses import map_by_top_cluster
from wsd_core.stages import Display, Model, Parameter, Stage, System
from wsd_core.systems.hyperlex import EVIDENCE
from wsd_core.systems.text_stages import TOKENS, words_stage

DECAY = Parameter("decay", context_vectors.DECAY, "the power of its distance by which a word is discounted", 0, 4)
SPLITTING = {
    "senses": Parameter("senses", 0, "the number of senses (0: its own choice)", low=0, high=MAX_HUBS),
    "detail": Parameter("detail", 0.8, "the greatest overlap of two senses", low=0, high=1),
    "min_share": Parameter("min_share", MIN_SHARE, "a sense's least share of the contexts", low=0, high=0.5),
}

TOPIC_STAGES = [
    words_stage(pos="nvar"),
    Stage("graph", scaled_graph, ["words"]),
    Stage("hubs", frequent_hubs, ["graph"]),
    Stage("tree", grow_tree, ["graph", "hubs"]),
    Stage("by_hub", hub_vectors, ["tree", "words"]),
    Stage("bags", context_vectors.bag_words, ["words"], {"decay": DECAY}),
    Stage("topics", find_topics, ["bags", "by_hub", "words", "tokens"]),
]

SENSES = System(
    "senses",
    [
        TOKENS,
        *TOPIC_STAGES,
        Stage("partition", split_into_senses, ["topics", "bags", "by_hub"], SPLITTING, scope="siblings"),
        Stage("model", learn_words, ["bags", "partition"]),
        Stage("clusters", weigh_senses, ["model", "bags"]),
        Stage("answers", map_by_top_cluster, ["clusters", "training"]),
        EVIDENCE,
    ],
    model=Model({"model": SenseWords}),
    display=Display(evidence="evidence", graph="graph", tree="tree"),
)
