"""A supervised reference: ridge regression on the bag of words, local collocations and tags."""

from wsd_core.mapping.ridge import ridge_answers
from wsd_core.stages import Parameter, Stage, System
from wsd_core.supervised.feature_groups import feature_groups, topic_vectors, weigh_groups
from wsd_core.systems.text_stages import TOKENS

DECAY = Parameter("decay", 1.5, "the power by which a word's weight falls with its distance", low=0, high=8)
WEIGHTS = {
    "collocations": Parameter("collocations", 0.3, "the weight of the local collocations", low=0),
    "tags": Parameter("tags", 0.15, "the weight of the part-of-speech tags", low=0),
    "topics": Parameter("topics", 0.4, "the weight of the bag of words' latent topics", low=0),
}
PENALTY = Parameter("penalty", 0.1, "the ridge penalty", low=1e-6)

LINEAR = System(
    "linear",
    [
        TOKENS,
        Stage("topic_vectors", topic_vectors, ["tokens"], scope="corpus"),
        Stage("groups", feature_groups, ["tokens", "topic_vectors"], {"decay": DECAY}),
        Stage("features", weigh_groups, ["groups"], WEIGHTS),
        Stage("answers", ridge_answers, ["features", "training"], {"penalty": PENALTY}, scope="siblings"),
    ],
    libraries=["scikit-learn"],
)
