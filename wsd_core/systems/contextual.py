"""Systems on a pretrained encoder's vectors: one induces senses without tags, the other learns from them."""

from wsd_core.contextual.embedding import Scaling, embed_targets, find_encoder, join_features, learn_scaling
from wsd_core.contextual.senses import induce_senses, join_neighbours, weigh_senses
from wsd_core.contextual.source import BACKENDS
from wsd_core.mapping.clusters_to_senses import map_by_top_cluster
from wsd_core.stages import Model, Parameter, Setting, Stage, System
from wsd_core.systems.linear import FEATURE_STAGES, LEARNT, LINEAR, ridge_stages

ENCODING = {
    "encoder": Parameter("encoder", "auto", "a Hugging Face model's name or folder, with any @revision"),
    "window": Parameter("window", 24, "the number of word pieces on each side of the target", low=1),
    "layer": Parameter("layer", 0, "the highest layer to run (0: by the encoder's depth)", low=0),
    "backend": Parameter("backend", "auto", "what runs the model", choices=BACKENDS),
}
NEIGHBOURS = Parameter("neighbours", 10, "the number of an occurrence's neighbours", low=1)
SEED = Parameter("seed", 0, "the seed", low=0)
INDUCTION = {
    "resolution": Parameter("resolution", 3.5, "Louvain's resolution", low=0.01, high=50),
    "seed": SEED,
    "senses": Parameter("senses", 0, "the number of senses (0: its own choice)", low=0, high=200),
    "separation": Parameter("separation", 0.1, "the least gap in mean cosine between senses", low=0, high=2),
    "min_share": Parameter("min_share", 0.02, "a sense's least share of the occurrences", low=0, high=1),
    "min_size": Parameter("min_size", 4, "a sense's least number of distinct occurrences", low=1),
}
SHARPNESS = Parameter("sharpness", 12.0, "the factor on cosines when nodes vote", low=0.1, high=100)
LEXICAL = Parameter("lexical", 0.4, "the weight of the linear system's features", low=0)

VECTORS = Stage("vectors", embed_targets, ["contexts"], ENCODING, scope="corpus")
LIBRARIES = ["torch", "transformers"]


def encoder_provenance(setting: Setting, language: str) -> dict[str, str]:
    source = find_encoder(str(setting["encoder"]), language, str(setting["backend"]))
    return {"encoder": source.pinned, "runs_on": source.backend}


CONTEXTUAL = System(
    "contextual",
    [
        VECTORS,
        Stage("neighbour_graph", join_neighbours, ["vectors"], {"neighbours": NEIGHBOURS, "seed": SEED}),
        Stage("model", induce_senses, ["neighbour_graph"], INDUCTION),
        Stage("clusters", weigh_senses, ["model", "vectors"], {"sharpness": SHARPNESS}),
        Stage("answers", map_by_top_cluster, ["clusters", "training"]),
    ],
    libraries=[*LIBRARIES, "scikit-network"],
    provenance=encoder_provenance,
)

CONTEXTUAL_SUPERVISED = System(
    "contextual-supervised",
    [
        VECTORS,
        *FEATURE_STAGES,
        Stage("scaling", learn_scaling, ["vectors"]),
        Stage("joined", join_features, ["vectors", "scaling", "features"], {"lexical": LEXICAL}),
        *ridge_stages("joined"),
    ],
    libraries=[*LIBRARIES, *LINEAR.libraries],
    provenance=encoder_provenance,
    model=Model({**LEARNT, "scaling": Scaling}, weights="probabilities"),
)
