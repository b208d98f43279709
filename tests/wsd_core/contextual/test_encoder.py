import shutil

import numpy as np
import pytest

from wsd_core.contextual.embedding import directions
from wsd_core.contextual.source import find_source, usable_backends
from wsd_core.contextual.windows import Window
from wsd_core.errors import WsdError

torch = pytest.importorskip("torch", reason='needs pip install ".[contextual]"')
pytest.importorskip("transformers", reason='needs pip install ".[contextual]"')

from tests.plain_encoder import PlainEncoder  # noqa: E402
from wsd_core.contextual.encoder import Encoder  # noqa: E402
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
    return Encoder(find_source(str(name), "en", backend), layer)


def embed(encoder, windows, width=24):
    return encoder.embed(windows, width, lambda _: None)


@pytest.fixture(scope="module")
def exact(small_model):
    return encoder_of(small_model)


@pytest.fixture(scope="module")
def saved(small_model, tmp_path_factory):
    from wsd_core.contextual.encoder import load_pretrained

    folder = tmp_path_factory.mktemp("model")
    for part in load_pretrained(find_source(small_model, "en", "cpu"), 2):
        part.save_pretrained(folder)
    return folder


@pytest.mark.parametrize(("layer", "top"), [(0, 6), (5, 5), (2, 2)])
def test_float32_gives_the_plain_loops_vectors(small_model, layer, top):
    encoder = encoder_of(small_model, layer=layer)
    plain = PlainEncoder(small_model).embed(encoder.pieces(WINDOWS, 24), top)
    np.testing.assert_allclose(embed(encoder, WINDOWS), plain, atol=1e-4)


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
    np.testing.assert_allclose(together, alone, atol=1e-5)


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
    assert pieces.is_target == [False] * 3 + [True] * 2 + [False] * 3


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
    revision = find_source(str(saved), "en", "cpu").revision
    assert find_source(str(folder), "en", "cpu").revision == revision
    config = folder / "config.json"
    config.write_text(config.read_text().replace('"num_hidden_layers": 2', '"num_hidden_layers": 3'))
    assert find_source(str(folder), "en", "cpu").revision != revision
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
