"""What the variations on HyperLex have in common."""

from collections.abc import Sequence
from dataclasses import replace

from wsd_core.mapping.choice import MAPPINGS, map_as_chosen
from wsd_core.stages import Parameter, Stage, Value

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
