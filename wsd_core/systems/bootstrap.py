"""Naive Bayes grown from a few tagged seeds (Yarowsky's two principles): Şerban and Tătar's next step."""

from wsd_core.stages import Parameter, Stage, System
from wsd_core.supervised.naive_bayes import bootstrap, clues, draw_seeds, number_documents
from wsd_core.systems.text_stages import TOKENS

DISCOURSE = Parameter("discourse", True, "the choice of one sense per discourse")
DRAW = {
    "per_sense": Parameter("per_sense", 5, "the number of seeds for each sense", low=1),
    "seed": Parameter("seed", 0, "the number that picks the draw of seeds", low=0),
}
GROWING = {
    "grow": Parameter("grow", True, "the choice of bootstrapping over naive Bayes on the seeds alone"),
    "confidence": Parameter("confidence", 0.6, "the least probability of a tag to learn from", low=0, high=1),
    "trust": Parameter("trust", 1.0, "the total weight of the system's own tags, in that of the seeds", low=0),
}

BOOTSTRAP = System(
    "bootstrap",
    [
        TOKENS,
        Stage("documents", number_documents, ["contexts"], {"discourse": DISCOURSE}, scope="corpus"),
        Stage("clues", clues, ["tokens"]),
        Stage("seeds", draw_seeds, ["contexts", "training"], DRAW),
        Stage("answers", bootstrap, ["clues", "seeds", "documents"], GROWING),
    ],
)
