"""HyperLex (Véronis 2004), with the parameters and the mapping of Agirre et al. (2006).

The stages that its variations share are here too.
"""

from collections.abc import Sequence
from dataclasses import replace

from wsd_core.graph.cooccurrence import count_cooccurrences, drop_heavy_edges, rank_words
from wsd_core.graph.hub_scores import grow_tree
from wsd_core.graph.hubs import pick_hubs
from wsd_core.graph.word_clusters import WordClusters, hub_vectors
from wsd_core.induction.context_vectors import word_evidence
from wsd_core.mapping.clusters_to_senses import MAPPINGS, map_as_chosen, map_by_top_cluster
from wsd_core.stages import Display, Model, Parameter, Stage, System, Value
from wsd_core.systems.text_stages import TOKENS, words_stage

P1 = Parameter("p1", 5, "the least number of contexts that share an edge", low=1)
P2 = Parameter("p2", 3, "the least number of contexts that hold a vertex", low=1)
P3 = Parameter("p3", 0.9, "the greatest edge weight", low=0, high=1)
P4 = Parameter("p4", 4, "the least number of content words in a context", low=0)
P5 = Parameter("p5", 6, "the least number of a hub's neighbours", low=1)
P6 = Parameter("p6", 0.8, "the greatest mean weight of a hub's edges", low=0, high=1)
P7 = Parameter("p7", 0.001, "the least relative frequency of a hub", low=0, high=1)

GRAPH_STAGES = [
    Stage("incidence", rank_words, ["words"], {"min_content_words": P4}),
    Stage("counts", count_cooccurrences, ["incidence"], {"min_shared": P1, "min_frequency": P2}),
    Stage("graph", drop_heavy_edges, ["counts"], {"max_weight": P3}, scope="siblings"),
]
HUB_PARAMETERS = {"min_neighbours": P5, "max_mean_weight": P6, "min_share": P7}
EVIDENCE = Stage("evidence", word_evidence, ["model"])

HYPERLEX = System(
    "hyperlex",
    [
        TOKENS,
        words_stage(pos="n"),
        *GRAPH_STAGES,
        Stage("hubs", pick_hubs, ["graph"], HUB_PARAMETERS, scope="siblings"),
        Stage("model", grow_tree, ["graph", "hubs"]),
        Stage("clusters", hub_vectors, ["model", "words"]),
        Stage("answers", map_by_top_cluster, ["clusters", "training"]),
        EVIDENCE,
    ],
    model=Model({"model": WordClusters}),
    display=Display(evidence="evidence", graph="graph", tree="model"),
)

DECAY = Parameter("decay", 0.8, "the power of its distance by which a word is discounted", low=0, high=4)
MAPPING = Parameter("mapping", "top", "the mapping from clusters to senses", choices=MAPPINGS)
PENALTY = Parameter("penalty", 0.8, "the ridge mapping's penalty", low=1e-6)

ANSWERS = Stage(
    "answers", map_as_chosen, ["clusters", "training"], {"mapping": MAPPING, "penalty": PENALTY}, "siblings"
)


def with_defaults(stages: Sequence[Stage], **defaults: Value) -> list[Stage]:
    """The same stages, with other defaults for the named parameters."""
    return [
        replace(
            stage,
            parameters={
                argument: replace(parameter, default=defaults.get(parameter.name, parameter.default))
                for argument, parameter in stage.parameters.items()
            },
        )
        for stage in stages
    ]
