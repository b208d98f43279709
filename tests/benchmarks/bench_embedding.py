"""The default encoder against the plain float32 transformers loop, on the same model, pieces and cores."""

from tests.benchmarks.timing import Comparison, seconds
from wsd_core.contextual.embedding import directions
from wsd_core.contextual.source import find_source
from wsd_core.contextual.windows import target_windows
from wsd_core.corpus.contexts import split_by_word
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.systems.contextual import ENCODING

CONTEXTS = 96
TOP_LAYER = 10


def run():
    source = find_source("auto", "en", "int8")
    from tests.plain_encoder import PlainEncoder
    from wsd_core.contextual.encoder import Encoder

    width = ENCODING["window"].default
    windows = target_windows(split_by_word(load_corpus("s2ls:n"))[0].contexts, width)[:CONTEXTS]
    ours, plain, vectors = Encoder(source, TOP_LAYER), PlainEncoder(source.name), {}

    def run_ours(windows=windows):
        vectors["ours"] = ours.embed(windows, width, lambda _: None)

    def run_plain(windows=windows):
        vectors["plain"] = plain.embed(ours.pieces(windows, width), TOP_LAYER)

    run_ours(windows[:2])
    run_plain(windows[:2])
    times = seconds(run_plain), seconds(run_ours)
    centre = vectors["plain"].mean(axis=0)
    cosines = (directions(vectors["ours"], centre) * directions(vectors["plain"], centre)).sum(axis=1)
    yield Comparison(
        f"embed {CONTEXTS} S2LS contexts",
        "transformers, float32, batched by length",
        *times,
        goal=2,
        note=f"least cosine between their centred vectors: {cosines.min():.3f}",
    )
