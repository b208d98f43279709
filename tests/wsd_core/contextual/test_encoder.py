import shutil

import numpy as np
import pytest

from wsd_core.contextual.embedding import directions
from wsd_core.contextual.source import find_source, usable_backends
from wsd_core.contextual.windows import Pattern, Window
from wsd_core.errors import WsdError

torch = pytest.importorskip("torch", reason='needs pip install ".[contextual]"')
transformers = pytest.importorskip("transformers", reason='needs pip install ".[contextual]"')

from tests.plain_encoder import PlainEncoder  # noqa: E402
from wsd_core.contextual.encoder import Encoder, MaskedModel, load_pretrained  # noqa: E402
from wsd_core.contextual.int8 import Int8Linear  # noqa: E402

needs_int8 = pytest.mark.skipif("int8" not in usable_backends(), reason="needs an x86 processor")


def marked(text):
    before, target, after = text.split("|")
    return Window(before + target + after, len(before), len(before) + len(target))


WINDOWS = [
    marked("She paid the cheque into her |bank| on Monday."),
    marked("We sat on the grassy |bank| of the stream."),
    marked("|Banks| raised their interest rates."),
    marked("The pilot began to |bank|"),
    marked("They walked along the muddy |embankments| by the river."),
    marked("A |bank| of fog rolled in from the sea."),
    marked("A |bank| of oars rose up from the sea."),
]


def encoder_of(name, backend="cpu", layer=0):
    return Encoder(find_source(str(name), backend), layer)


def embed(encoder, windows, width=24):
    return encoder.run(encoder.pieces(windows, width))


@pytest.fixture(scope="module")
def exact(small_model):
    return encoder_of(small_model)


@pytest.fixture(scope="module")
def saved(small_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    for part in load_pretrained(find_source(small_model, "cpu"), 2):
        part.save_pretrained(folder)
    return folder


@pytest.mark.parametrize(("layer", "top"), [(0, 6), (5, 5), (2, 2)])
def test_float32_gives_the_plain_loops_vectors(small_model, layer, top):
    encoder = encoder_of(small_model, layer=layer)
    plain = PlainEncoder(small_model).embed(encoder.pieces(WINDOWS, 24), top)
    np.testing.assert_allclose(embed(encoder, WINDOWS), plain, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("backend", ["int8", "cuda", "mps"])
def test_every_backend_agrees_with_float32(small_model, exact, backend):
    if backend not in usable_backends():
        with pytest.raises(WsdError, match=f"no backend {backend}"):
            encoder_of(small_model, backend)
        return
    fast, slow = embed(encoder_of(small_model, backend), WINDOWS), embed(exact, WINDOWS)
    centre = slow.mean(axis=0)
    assert (directions(fast, centre) * directions(slow, centre)).sum(axis=1).min() > 0.98


@needs_int8
def test_a_vector_does_not_depend_on_its_batch(small_model):
    encoder = encoder_of(small_model, "int8")
    alone = np.concatenate([embed(encoder, [window]) for window in WINDOWS])
    threads = torch.get_num_threads()
    torch.set_num_threads(3)
    together = embed(encoder, WINDOWS)
    assert torch.get_num_threads() == 3
    torch.set_num_threads(threads)
    np.testing.assert_allclose(together, alone, atol=1e-5, rtol=1e-3)


@needs_int8
def test_int8_survives_the_largest_products_and_constant_rows():
    linear = torch.nn.Linear(64, 8).requires_grad_(False)
    linear.weight[:] = 1
    states = torch.ones(3, 64)
    states[0, 0], states[1] = -1, 0
    np.testing.assert_allclose(Int8Linear(linear)(states), linear(states), atol=1e-3)


def test_the_window_counts_pieces_on_each_side(exact):
    (pieces,) = exact.pieces([marked("one two three |embankments| four five six")], 2)
    (whole,) = exact.pieces([marked("two three |embankments| four five")], 24)
    assert pieces == whole
    assert (len(pieces.ids), pieces.read) == (8, [3, 4])


def test_a_target_without_pieces_gets_zeros_and_a_huge_one_fits(exact):
    vectors = embed(exact, [Window("", 0, 0), marked("a |\u200b| b"), marked(f"a |{'far ' * 900}| b")])
    assert vectors.any(axis=1).tolist() == [False, False, True]


def test_a_folder_gives_its_models_vectors(small_model, saved):
    by_name = embed(encoder_of(small_model, layer=2), WINDOWS)
    np.testing.assert_allclose(embed(encoder_of(saved), WINDOWS), by_name, atol=1e-5)


@pytest.mark.parametrize(
    ("lost", "message"),
    [("config.json", "no config.json"), ("tokenizer.json", "Cannot load"), ("*.safetensors", "Cannot load")],
)
def test_an_incomplete_folder_is_refused(saved, tmp_path, lost, message):
    folder = shutil.copytree(saved, tmp_path / "model", ignore=shutil.ignore_patterns(lost))
    with pytest.raises(WsdError, match=message):
        encoder_of(folder)


def test_a_damaged_folder_is_refused_and_has_another_revision(saved, tmp_path):
    folder = shutil.copytree(saved, tmp_path / "model")
    revision = find_source(str(saved), "cpu").revision
    assert find_source(f"{folder}@{revision}", "cpu").revision == revision
    config = folder / "config.json"
    config.write_text(config.read_text().replace('"num_hidden_layers": 2', '"num_hidden_layers": 3'))
    assert find_source(str(folder), "cpu").revision != revision
    with pytest.raises(WsdError, match=f"has changed: its revision is .*, not {revision[:12]}"):
        find_source(f"{folder}@{revision}", "cpu")
    with pytest.raises(WsdError, match=r"no weights for encoder.layer.2"):
        encoder_of(folder)
    (folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(WsdError, match="Cannot load"):
        encoder_of(folder)


def test_a_layer_or_window_beyond_the_model_is_refused(small_model, exact):
    with pytest.raises(WsdError, match="layers 1 to 6"):
        encoder_of(small_model, layer=7)
    with pytest.raises(WsdError, match=r"window is 300, but .* at most 248"):
        embed(exact, WINDOWS, 300)


@pytest.mark.parametrize(
    ("kind", "message"), [("gpt2", "decoder-only"), ("llama", "decoder-only"), ("t5", "encoder-decoder")]
)
def test_a_model_that_generates_text_is_refused_before_its_weights_are_needed(kind, message, tmp_path):
    transformers.AutoConfig.for_model(kind).save_pretrained(tmp_path)
    with pytest.raises(WsdError, match=message):
        encoder_of(tmp_path)
    with pytest.raises(WsdError, match=message):
        MaskedModel(find_source(str(tmp_path), "cpu"))


def test_an_encoder_without_a_head_is_no_masked_model(small_model):
    with pytest.raises(WsdError, match="without the head that predicts masked words"):
        MaskedModel(find_source(small_model, "cpu"))


@pytest.mark.parametrize("kind", ["bert", "modernbert", "xlm-roberta"])
def test_a_masked_model_ranks_words_as_transformers_does(small_model, kind, tmp_path):
    tokeniser = load_pretrained(find_source(small_model, "cpu"), 1)[0]
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 2, "num_hidden_layers": 2}
    special = dict.fromkeys(["pad_token_id", "bos_token_id", "eos_token_id"], 0)
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(tokeniser), initializer_range=0.3, **sizes, **special
    )
    torch.manual_seed(0)
    plain = transformers.AutoModelForMaskedLM.from_config(config).eval().requires_grad_(False)
    for part in plain, tokeniser:
        part.save_pretrained(tmp_path)
    ours = MaskedModel(find_source(str(tmp_path), "cpu"))

    inputs = ours.pieces([marked("muddy |embankments| by it")], 24, Pattern.parse("{mask}{mask} or {word}"))
    ids = tokeniser("muddy [MASK] [MASK] or embankments by it").input_ids
    assert inputs == [(ids, [2, 5])]
    expected = plain(torch.tensor([ids])).logits[0, [2, 5]][:, list(ours.words)].numpy()
    places, scores = ours.best_words(ours.run(inputs)[0].astype(np.float32), 20)
    np.testing.assert_allclose(scores, np.take_along_axis(expected, places, 1), rtol=2e-3)
    np.testing.assert_allclose(scores, -np.sort(-expected)[:, :20], rtol=2e-3)


def test_only_our_own_mask_is_a_mask_and_only_words_are_candidates(small_masked_model):
    model = MaskedModel(find_source(small_masked_model, "cpu"))
    windows = [marked("The [MASK] |bank| rose"), Window("", 0, 0), marked(f"a |{'far ' * 900}| b")]
    pieces, nothing, huge = model.pieces(windows, 24, Pattern.parse("{word} (or even {mask})"))
    assert pieces.ids.count(pieces.ids[pieces.read[0]]) == 1
    assert not nothing.ids
    assert len(huge.ids) < 100
    words = list(model.words.values())
    assert words.count("bank") == 1
    assert not {"tion", "1990", "b", "."} & set(words)
