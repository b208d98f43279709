"""The default models against the plain float32 transformers loop, on the same pieces and cores."""

from tests.benchmarks.timing import Comparison, seconds
from wsd_core.contextual.embedding import directions, find_encoder
from wsd_core.contextual.substitutes import default_patterns, find_masked_model
from wsd_core.contextual.windows import Pattern, target_windows
from wsd_core.corpus.contexts import split_by_word
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.systems.contextual import ENCODING

CONTEXTS = 96
TOP_LAYER = 10


def compared(job, inputs, ours, plain):
    results = {}
    ours(inputs[:2]), plain(inputs[:2])
    times = [seconds(lambda run=run: results.update({run: run(inputs)})) for run in (plain, ours)]
    centre = results[plain].mean(axis=0)
    cosines = (directions(results[ours], centre) * directions(results[plain], centre)).sum(axis=1)
    note = f"least cosine between their centred results: {cosines.min():.3f}"
    return Comparison(f"{job} {CONTEXTS} S2LS contexts", "transformers, float32, batched by length", *times, 2, note)


def run():
    source = find_encoder("auto", "en", "int8")
    from tests.plain_encoder import PlainEncoder, PlainMaskedModel
    from wsd_core.contextual.encoder import Encoder, MaskedModel

    width = ENCODING["window"].default
    windows = target_windows(split_by_word(load_corpus("s2ls:n"))[0].contexts, width)[:CONTEXTS]
    encoder, plain = Encoder(source, TOP_LAYER), PlainEncoder(source.name)
    yield compared("embed", encoder.pieces(windows, width), encoder.run, lambda inputs: plain.embed(inputs, TOP_LAYER))

    source = find_masked_model("auto", "en", "int8")
    model, plain_model = MaskedModel(source), PlainMaskedModel(source.name)
    yield compared(
        "fill the mask in",
        model.pieces(windows, width, Pattern.parse(default_patterns("en"))),
        lambda inputs: model.run(inputs)[:, 0],
        plain_model.mask_states,
    )
