import logging
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from sweep.evaluation import evaluate
from wsd.own_text.induction import induce
from wsd.own_text.tagging import tag
from wsd_core.contextual import embedding, source, substitutes
from wsd_core.contextual.embedding import embed_targets
from wsd_core.contextual.substitute_senses import naming_words
from wsd_core.contextual.substitutes import predict_substitutes
from wsd_core.corpus.contexts import split_by_word
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.systems.contextual import CONTEXTUAL
from wsd_core.systems.substitutes import SUBSTITUTES


@pytest.fixture(scope="module")
def settings(small_model, small_masked_model):
    encoder = {"encoder": small_model}
    substitutes = encoder | {"masked_model": small_masked_model}
    return {"contextual": encoder | {"separation": 0.03}, "contextual-supervised": encoder, "substitutes": substitutes}


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


@pytest.mark.parametrize("system", ["contextual", "contextual-supervised", "substitutes"])
def test_it_beats_the_most_frequent_sense(bass, settings, system):
    assert evaluate(bass, system, settings[system]).scores["recall"] > evaluate(bass, "mfs").scores["recall"] + 0.25


@pytest.mark.parametrize("system", ["contextual", "substitutes"])
def test_a_saved_model_tags_its_own_text_as_induction_did_and_new_text_by_meaning(bass, settings, system, tmp_path):
    old, new = tmp_path / "old.txt", tmp_path / "new.txt"
    old.write_text("\n\n".join(instance.text for instance in bass.instances))
    new.write_text(
        "He caught a bass in the lake.\n\nWe grilled the bass that we had hooked in the river.\n\n"
        "She plays bass in a jazz band.\n"
    )
    induced = induce(old, "bass", tmp_path / "out", senses=2, system=system, setting=settings[system])
    assert tag(tmp_path / "out", old)["sense"].tolist() == induced.occurrences["sense"].tolist()
    caught, grilled, played = tag(tmp_path / "out", new)["sense"]
    assert caught == grilled != played


def test_a_warm_run_needs_neither_torch_nor_the_network(bass, settings):
    setting = settings["substitutes"]
    expected = evaluate(bass, "substitutes", setting).scores["recall"]
    done = python(
        "import socket, sys; socket.socket.connect = socket.getaddrinfo = None\n"
        "from sweep.evaluation import evaluate; from wsd_core.corpus.datasets.load import load_corpus, Corpus\n"
        "bass = Corpus('bass', tuple(i for i in load_corpus('sample-test').instances if i.word == 'bass.n'))\n"
        f"print(evaluate(bass, 'substitutes', {setting}).scores['recall'], 'torch' in sys.modules)"
    )
    assert done.stdout.split() == [str(expected), "False"], done.stderr


def test_the_cache_follows_what_the_vectors_depend_on(small_model, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("WSD_CACHE", str(tmp_path))
    caplog.set_level(logging.INFO, "wsd_core")

    def is_computed(text="Far away, the river bank is steep.", **changes):
        table = pd.DataFrame({"word": ["bank"], "text": [text]})
        words = [word.contexts for word in split_by_word(load_corpus(table))]
        caplog.clear()
        embed_targets(words, **{"encoder": small_model, "window": 2, "layer": 1, "backend": "cpu"} | changes)
        return "Computing vectors" in caplog.text

    assert is_computed()
    assert not is_computed()
    assert not is_computed("Close by, the river bank is steep.")
    assert is_computed("Far away, the sand bank is steep.")
    assert is_computed(layer=2)
    assert is_computed(window=3)


def test_substitutes_follow_the_meaning_and_leave_out_the_target_and_function_words(small_masked_model):
    texts = ["She put her money in the bank.", "We sat on the grassy banks of the river.", "Nothing here."]
    (word,) = split_by_word(load_corpus(pd.DataFrame({"word": "bank.n", "text": texts})))
    options = {"masked_model": small_masked_model, "patterns": "auto", "read": "auto", "window": 24, "backend": "cpu"}
    (candidates,) = predict_substitutes([word.contexts], **options)
    rows = naming_words(candidates, temperature=2.5).matrix.toarray()
    money, river, nothing = (
        set(np.array(candidates.lemmas)[rows[word.contexts.texts.index(text)] > 0]) for text in texts
    )
    assert money & {"account", "atm", "vault", "treasury"}
    assert river & {"shore", "edge", "side"}
    assert not nothing
    assert not {"bank", "banks", "the", "not"} & set(candidates.lemmas)


def test_a_context_without_the_word_is_reported_and_has_no_vector(small_model, caplog):
    table = pd.DataFrame({"word": "bank", "id": ["a", "b"], "text": ["The bank is shut.", "Nothing here."]})
    (word,) = split_by_word(load_corpus(table))
    (embedded,) = embed_targets([word.contexts], encoder=small_model, window=8, layer=1, backend="cpu")
    np.testing.assert_array_equal(embedded.found, [one.id == "a" for one in word.contexts.instances])
    assert "1 of its 2 contexts, such as b" in caplog.text


def test_provenance_pins_the_languages_own_encoder(small_model, monkeypatch):
    monkeypatch.setattr(source, "_hub_commit", lambda name, revision: "c0ffee")
    for language, name in ("en", embedding.ENGLISH), ("de", embedding.MULTILINGUAL):
        found = CONTEXTUAL.provenance(CONTEXTUAL.setting({"backend": "cpu"}), language)
        assert found == {"encoder": f"{name}@c0ffee", "runs_on": "cpu"}


def test_substitutes_runs_an_encoder_only_for_english_or_if_one_is_named(small_model, monkeypatch):
    monkeypatch.setattr(source, "_hub_commit", lambda name, revision: "c0ffee")

    def models(language, **changes):
        found = SUBSTITUTES.provenance(SUBSTITUTES.setting(changes | {"backend": "cpu"}), language)
        return [found[name].removesuffix("@c0ffee") for name in ("masked_model", "encoder") if name in found]

    assert models("en") == [substitutes.ENGLISH, embedding.ENGLISH]
    assert models("en", encoder="none") == [substitutes.ENGLISH]
    assert models("ru") == [substitutes.MULTILINGUAL]
    assert models("ru", encoder="my/own") == [substitutes.MULTILINGUAL, "my/own"]


def test_without_the_extra_it_imports_and_says_what_to_install():
    done = python(
        "import sys; sys.modules['torch'] = None; from wsd.cli.main import main\n"
        "sys.argv = ['wsd', 'evaluate', 'sample-test', '--system', 'contextual']; main()"
    )
    assert done.returncode
    assert 'pip install ".[contextual]"' in done.stderr
    assert "Traceback" not in done.stderr
