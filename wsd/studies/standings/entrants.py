"""Who is on the leaderboard, and on which corpora."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sweep.spec.experiment import ExperimentSource

NO_TAGS, MAPPING, SEEDS, SUPERVISED = "no tags", "mapping only", "tagged seeds", "full supervision"


class Track(NamedTuple):
    name: str
    tune: Any
    test: Any
    suffix: str
    """What a run's folder has after its experiment's name."""
    by_clusters: bool = False
    """The test corpus has no training tags, so clusters are scored in place of answers."""


TRACKS = (
    Track("S3LS nouns", "s2ls:n", "s3ls:n", ""),
    Track("S3LS all words", "s2ls", "s3ls", "-all"),
    Track("SemEval-2010", "s2ls", "semeval2010", "-clusters", by_clusters=True),
)


class Entrant(NamedTuple):
    name: str
    sees: str
    """What it may do with training tags."""
    pretrained: bool = False
    experiment: ExperimentSource | None = None
    """In place of the bundled experiment of its name."""
    for_clusters: ExperimentSource | None = None
    """In place of that where clusters are scored: a grid that serves a mapping may hold too many senses."""

    def enters(self, track: Track) -> bool:
        return self.sees == MAPPING or not track.by_clusters

    def experiment_on(self, track: Track) -> ExperimentSource:
        return (self.for_clusters if track.by_clusters else None) or self.experiment or self.name


def _grid(system: str, **grid: object) -> Mapping[str, Any]:
    return {"system": system, "grid": grid}


ENTRANTS = (
    Entrant("mfs", MAPPING, experiment=_grid("mfs")),
    Entrant("p1800", MAPPING),
    Entrant(
        "hyperlex-plus",
        MAPPING,
        for_clusters=_grid(
            "hyperlex-plus",
            p1=2,
            p3=[0.4, 0.8],
            exclusive=[False, True],
            max_hubs=[10, 20, 40],
            mapping="top",
        ),
    ),
    Entrant("louvain", MAPPING, for_clusters=_grid("louvain", resolution=[0.5, 1.0, 2.0], decay=[0.0, 0.8])),
    Entrant("chinese-whispers", MAPPING, for_clusters=_grid("chinese-whispers", p1=[2, 3], decay=[0.0, 0.8])),
    Entrant("senses", MAPPING, experiment=_grid("senses"), for_clusters=_grid("senses", detail=[0.6, 0.8, 1.0])),
    Entrant("knn", SUPERVISED),
    Entrant("bootstrap", SEEDS),
    Entrant("linear", SUPERVISED),
    Entrant("contextual", MAPPING, pretrained=True, for_clusters="contextual-clusters"),
    Entrant("contextual-supervised", SUPERVISED, pretrained=True),
)
