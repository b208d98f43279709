"""A supervised reference: ridge regression on the bag of words, local collocations and tags."""

from wsd_core.mapping.ridge import Ridge, learn_ridges, ridge_answers, sense_probabilities
from wsd_core.stages import Model, Parameter, Stage, System
from wsd_core.supervised.feature_groups import (
    Lexicon,
    Space,
    feature_groups,
    learn_lexicon,
    learn_topics,
    place_contexts,
    weigh_groups,
)
from wsd_core.systems.text_stages import TOKENS

DECAY = Parameter("decay", 1.5, "the power by which a word's weight falls with its distance", low=0, high=8)
WEIGHTS = {
    "collocations": Parameter("collocations", 0.3, "the weight of the local collocations", low=0),
    "tags": Parameter("tags", 0.15, "the weight of the part-of-speech tags", low=0),
    "topics": Parameter("topics", 0.4, "the weight of the bag of words' latent topics", low=0),
}
PENALTY = Parameter("penalty", 0.1, "the ridge penalty", low=1e-6)

FEATURE_STAGES = [
    TOKENS,
    Stage("topic_space", learn_topics, ["tokens"], scope="corpus"),
    Stage("topic_vectors", place_contexts, ["topic_space", "tokens"]),
    Stage("lexicon", learn_lexicon, ["tokens"]),
    Stage("groups", feature_groups, ["tokens", "lexicon", "topic_vectors"], {"decay": DECAY}),
    Stage("features", weigh_groups, ["groups"], WEIGHTS),
]
LEARNT = {"topic_space": Space, "lexicon": Lexicon, "ridge": Ridge}


def ridge_stages(features: str) -> list[Stage]:
    return [
        Stage("answers", ridge_answers, [features, "training"], {"penalty": PENALTY}, scope="siblings"),
        Stage("ridge", learn_ridges, [features, "training"], {"penalty": PENALTY}, scope="siblings"),
        Stage("probabilities", sense_probabilities, ["ridge", features]),
    ]


LINEAR = System(
    "linear",
    [*FEATURE_STAGES, *ridge_stages("features")],
    libraries=["scikit-learn"],
    model=Model(LEARNT, weights="probabilities"),
)
