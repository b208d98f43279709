"""HyperLex with better hubs, words that serve several of them, distance weights and a choice of mapping.

Its defaults were chosen on S2LS. With `ALL_OFF` and the same p1 to p7, it is the paper's HyperLex.
"""

from wsd_core.graph.hub_scores import HubScores, grow_tree, share_words, shared_hub_vectors
from wsd_core.graph.hubs import RANKINGS, pick_ranked_hubs, rank_vertices
from wsd_core.stages import Display, Model, Parameter, Setting, Stage, System
from wsd_core.systems.hyperlex import ANSWERS, DECAY, EVIDENCE, GRAPH_STAGES, HUB_PARAMETERS, with_defaults
from wsd_core.systems.text_stages import TOKENS, words_stage

RANKING = Parameter("ranking", "nearness", "the order in which words may become hubs", choices=RANKINGS)
MAX_HUBS = Parameter("max_hubs", 200, "the greatest number of hubs (0: any)", low=0)
EXCLUSIVE = Parameter("exclusive", False, "whether a hub's neighbours are barred from being hubs")
SHARING = Parameter("sharing", 0.8, "the part of a word's score that goes to all hubs beside it", 0, 1)

ALL_OFF: Setting = {
    "pos": "n",
    "ranking": "frequency",
    "max_hubs": 0,
    "exclusive": True,
    "sharing": 0.0,
    "decay": 0.0,
    "mapping": "top",
}

_HUB_PARAMETERS = {**HUB_PARAMETERS, "max_hubs": MAX_HUBS, "exclusive": EXCLUSIVE}
_STAGES = [
    TOKENS,
    words_stage(pos="nvar"),
    *GRAPH_STAGES,
    Stage("ranking", rank_vertices, ["graph", "words"], {"by": RANKING}),
    Stage("hubs", pick_ranked_hubs, ["graph", "ranking"], _HUB_PARAMETERS, scope="siblings"),
    Stage("tree", grow_tree, ["graph", "hubs"]),
    Stage("model", share_words, ["graph", "hubs", "tree"], {"sharing": SHARING}),
    Stage("clusters", shared_hub_vectors, ["model", "words"], {"decay": DECAY}),
    ANSWERS,
    EVIDENCE,
]

HYPERLEX_PLUS = System(
    "hyperlex-plus",
    with_defaults(_STAGES, p1=1, p2=2, p4=1, p5=1, p6=1.0, p7=0.0, mapping="ridge"),
    libraries=["scikit-network"],
    model=Model({"model": HubScores}),
    display=Display(evidence="evidence", graph="graph", tree="tree"),
)
