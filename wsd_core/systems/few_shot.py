"""`linear`, helped by the senses and themes of untagged text: what `wsd train` and `wsd tag --examples` learn with."""

import numpy as np

from wsd_core.induction.context_vectors import Bags
from wsd_core.induction.sense_splits import Topics
from wsd_core.induction.sense_words import SenseWords, learn_words, weigh_senses
from wsd_core.mapping.ridge import sense_probabilities
from wsd_core.stages import Model, Parameter, Stage, System
from wsd_core.supervised.feature_groups import Space, place_contexts
from wsd_core.supervised.few_shot import add_untagged_evidence, learn_from_few, learn_themes, likeliest_senses
from wsd_core.systems import linear
from wsd_core.systems.hyperlex import with_defaults
from wsd_core.systems.senses import SENSES

EVIDENCE = {
    "themes": Parameter("themes", 1.0, "the weight of the word's broad themes", low=0),
    "induced": Parameter("induced", 0.3, "the weight of the induced senses", low=0),
}
LEARNING = {
    "penalty": linear.PENALTY,
    "trust": Parameter("trust", 0.03, "the weight of one of the system's own tags, in that of an example", low=0),
    "prior": Parameter("prior", 0.1, "the weight of how common a sense seems in the untagged text", low=0),
}


def _at_defaults(stage: Stage) -> Stage:
    """A stage of `senses`, without its parameters, whose names `linear` also uses."""
    values = {argument: parameter.default for argument, parameter in stage.parameters.items()}

    def run(*inputs: object) -> object:
        if stage.scope != "siblings":
            return stage.function(*inputs, **values)
        outputs, index = stage.function(*inputs, **{name: np.array([value]) for name, value in values.items()})
        return outputs[index[0]]

    return Stage("induced" if stage.name == "clusters" else stage.name, run, stage.inputs)


def _learn_topics(bags: Bags, topics: Topics) -> SenseWords:
    return learn_words(bags, topics.labels)


FEW_SHOT = System(
    "few-shot",
    [
        *with_defaults(linear.FEATURE_STAGES, collocations=0.6, tags=0.3),
        *(_at_defaults(stage) for stage in SENSES.stages if stage.name not in ("tokens", "answers")),
        Stage("topic_model", _learn_topics, ["bags", "topics"]),
        Stage("by_topic", weigh_senses, ["topic_model", "bags"]),
        Stage("theme_space", learn_themes, ["tokens"]),
        Stage("theme_vectors", place_contexts, ["theme_space", "tokens"]),
        Stage("joined", add_untagged_evidence, ["features", "theme_vectors", "by_topic", "induced"], EVIDENCE),
        Stage("ridge", learn_from_few, ["joined", "training"], LEARNING),
        Stage("probabilities", sense_probabilities, ["ridge", "joined"]),
        Stage("answers", likeliest_senses, ["probabilities", "training"]),
    ],
    libraries=linear.LINEAR.libraries,
    model=Model(
        {**linear.LEARNT, "model": SenseWords, "topic_model": SenseWords, "theme_space": Space}, weights="probabilities"
    ),
)
