"""Old names, until their importers have moved."""

from wsd_core.evaluation.measures import ratio as ratio
from wsd_core.evaluation.outcome import earned as earned
