"""HyperLex's graph, cut into communities by Louvain or by Chinese Whispers."""

from wsd_core.graph.communities import cut_by_louvain, cut_by_whispers
from wsd_core.graph.word_clusters import weighted_hub_vectors
from wsd_core.stages import Parameter, Stage, System
from wsd_core.systems.hyperlex import ANSWERS, DECAY, EVIDENCE, GRAPH_STAGES, HYPERLEX, with_defaults
from wsd_core.systems.text_stages import TOKENS, words_stage

SEED = Parameter("seed", 0, "the seed of the order in which words are visited", low=0)
RESOLUTION = Parameter("resolution", 1.0, "Louvain's resolution", low=0)


def _community_system(name: str, cut: Stage, library: str, max_weight: float) -> System:
    stages = [
        TOKENS,
        words_stage(pos="n"),
        *with_defaults(GRAPH_STAGES, p1=2, p2=2, p3=max_weight),
        cut,
        Stage("clusters", weighted_hub_vectors, ["model", "words"], {"decay": DECAY}),
        ANSWERS,
        EVIDENCE,
    ]
    return System(name, stages, libraries=[library], model=HYPERLEX.model, display=HYPERLEX.display)


_LOUVAIN_CUT = Stage("model", cut_by_louvain, ["graph"], {"resolution": RESOLUTION, "seed": SEED})
_WHISPERS_CUT = Stage("model", cut_by_whispers, ["graph"], {"seed": SEED})
LOUVAIN = _community_system("louvain", _LOUVAIN_CUT, "scikit-network", max_weight=0.8)
CHINESE_WHISPERS = _community_system("chinese-whispers", _WHISPERS_CUT, "networkx", max_weight=0.4)
