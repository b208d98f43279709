"""Senses from the words that a masked language model would put in each occurrence's place."""

from dataclasses import replace

from wsd_core.contextual import substitute_senses as senses
from wsd_core.contextual.embedding import Embedded, embed_targets
from wsd_core.contextual.substitutes import KEPT, find_masked_model, predict_substitutes
from wsd_core.corpus.contexts import Contexts
from wsd_core.mapping.clusters_to_senses import map_by_top_cluster
from wsd_core.stages import Display, Parameter, Setting, Stage, System
from wsd_core.systems.contextual import ENCODING, INDUCTION, LIBRARIES, SEED, encoder_provenance

PREDICTION = {
    "masked_model": Parameter("masked_model", "auto", "a masked language model's name or folder, with any @revision"),
    "patterns": Parameter("patterns", "auto", "phrases that hold {word} and {mask}, with | between them"),
    "read": Parameter("read", "auto", "where the model's state is read", choices=("auto", "mask", "both")),
    "window": ENCODING["window"],
    "backend": ENCODING["backend"],
}
TEMPERATURE = Parameter("temperature", 2.5, "the divisor of the substitutes' scores", low=0.1)
PROFILE = {
    "top": Parameter("top", 200, "the number of an occurrence's substitutes", low=1, high=KEPT),
    "temperature": TEMPERATURE,
    "vector_share": Parameter("vector_share", 0.7, "the vectors' share in a similarity", low=0, high=1),
}
CUTTING = {
    "senses": INDUCTION["senses"],
    "cut": Parameter("cut", 0.0, "the least mean distance between senses (0: to suit the models)", low=0, high=2),
    "adapt": Parameter("adapt", 0.4, "the part of the way that the cut moves to the word's mean distance", 0, 1),
    "min_share": replace(INDUCTION["min_share"], default=0.01),
}
OVERLAP = Parameter("overlap", 0.1, "the least weight of a further sense, as a share of the best", low=0, high=1)


def _has_encoder(encoder: object, language: str) -> bool:
    """The multilingual encoder adds nothing to the substitutes, so it runs only if it is named."""
    return encoder != "none" and (encoder != "auto" or language == "en")


def _any_vectors(
    words: list[Contexts], *, encoder: str, window: int, layer: int, backend: str
) -> list[Embedded | None]:
    if words and _has_encoder(encoder, words[0].language):
        return [*embed_targets(words, encoder=encoder, window=window, layer=layer, backend=backend)]
    return [None] * len(words)


def _provenance(setting: Setting, language: str) -> dict[str, str]:
    source = find_masked_model(str(setting["masked_model"]), language, str(setting["backend"]))
    encoder = encoder_provenance(setting, language) if _has_encoder(setting["encoder"], language) else {}
    return {"masked_model": source.pinned, **encoder, "runs_on": source.backend}


SUBSTITUTES = System(
    "substitutes",
    [
        Stage("candidates", predict_substitutes, ["contexts"], PREDICTION, scope="corpus"),
        Stage("vectors", _any_vectors, ["contexts"], ENCODING, scope="corpus"),
        Stage("naming", senses.naming_words, ["candidates"], {"temperature": TEMPERATURE}),
        Stage("profiles", senses.make_profiles, ["candidates", "vectors"], PROFILE),
        Stage("tree", senses.link_occurrences, ["profiles", "candidates"], {"seed": SEED}),
        Stage("model", senses.cut_tree, ["tree", "profiles"], CUTTING),
        Stage("clusters", senses.weigh_senses, ["model", "profiles"], {"overlap": OVERLAP}),
        Stage("answers", map_by_top_cluster, ["clusters", "training"]),
    ],
    libraries=LIBRARIES,
    display=Display(naming="naming"),
    provenance=_provenance,
)
