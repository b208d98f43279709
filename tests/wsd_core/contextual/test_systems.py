import logging
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from sweep.evaluation import evaluate
from wsd.own_text.induction import induce
from wsd.own_text.tagging import tag
from wsd_core.contextual import embedding, source
from wsd_core.contextual.embedding import embed_targets
from wsd_core.corpus.contexts import split_by_word
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.model import Corpus
from wsd_core.errors import WsdError


@pytest.fixture(scope="module")
def bass():
    instances = load_corpus("sample-test").instances
    return Corpus("bass", tuple(instance for instance in instances if instance.word == "bass.n"))


@pytest.fixture(scope="module")
def setting(small_model):
    return {"encoder": small_model}


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


@pytest.mark.parametrize("system", ["contextual", "contextual-supervised"])
def test_it_beats_the_most_frequent_sense(bass, setting, system):
    assert evaluate(bass, system, setting).scores["recall"] > evaluate(bass, "mfs").scores["recall"] + 0.25


def test_a_saved_model_tags_its_own_text_as_induction_did_and_new_text_by_meaning(bass, setting, tmp_path):
    old, new = tmp_path / "old.txt", tmp_path / "new.txt"
    old.write_text("\n\n".join(instance.text for instance in bass.instances))
    new.write_text(
        "He caught a bass in the lake.\n\nWe grilled the bass that we had hooked in the river.\n\n"
        "She plays bass in a jazz band.\n"
    )
    induced = induce(old, "bass", tmp_path / "out", senses=2, system="contextual", setting=setting)
    assert tag(tmp_path / "out", old)["sense"].tolist() == induced.occurrences["sense"].tolist()
    caught, grilled, played = tag(tmp_path / "out", new)["sense"]
    assert caught == grilled != played


def test_a_warm_run_needs_neither_torch_nor_the_network(bass, setting):
    expected = evaluate(bass, "contextual", setting).scores["recall"]
    done = python(
        "import socket, sys; socket.socket.connect = socket.getaddrinfo = None\n"
        "from sweep.evaluation import evaluate; from wsd_core.corpus.datasets.load import load_corpus, Corpus\n"
        "bass = Corpus('bass', tuple(i for i in load_corpus('sample-test').instances if i.word == 'bass.n'))\n"
        f"print(evaluate(bass, 'contextual', {setting}).scores['recall'], 'torch' in sys.modules)"
    )
    assert done.stdout.split() == [str(expected), "False"], done.stderr


def test_the_cache_follows_what_the_vectors_depend_on(small_model, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("WSD_CACHE", str(tmp_path))
    monkeypatch.setattr(embedding, "_SECONDS_BETWEEN_REPORTS", 0)
    caplog.set_level(logging.INFO, "wsd_core")

    def is_computed(text="Far away, the river bank is steep.", **changes):
        table = pd.DataFrame({"word": ["bank"], "text": [text]})
        words = [word.contexts for word in split_by_word(load_corpus(table))]
        caplog.clear()
        embed_targets(words, **{"encoder": small_model, "window": 2, "layer": 1, "backend": "cpu"} | changes)
        return "Embedded 1 of 1 contexts" in caplog.text

    assert is_computed()
    assert not is_computed()
    assert not is_computed("Close by, the river bank is steep.")
    assert is_computed("Far away, the sand bank is steep.")
    assert is_computed(layer=2)
    assert is_computed(window=3)


def test_a_context_without_the_word_is_reported_and_has_no_vector(small_model, caplog):
    table = pd.DataFrame({"word": "bank", "id": ["a", "b"], "text": ["The bank is shut.", "Nothing here."]})
    (word,) = split_by_word(load_corpus(table))
    (embedded,) = embed_targets([word.contexts], encoder=small_model, window=8, layer=1, backend="cpu")
    np.testing.assert_array_equal(embedded.found, [True, False])
    assert "1 of its 2 contexts, such as b" in caplog.text


def test_the_default_encoder_follows_the_language(small_model, monkeypatch):
    monkeypatch.setattr(source, "_hub_revision", lambda name: "0")
    names = [source.find_source("auto", language, "cpu").name for language in ("en", "de")]
    assert names == [source.ENGLISH, source.MULTILINGUAL]


def test_an_encoder_that_is_nowhere_is_named(small_model, tmp_path):
    with pytest.raises(WsdError, match="missing is not a folder"):
        source.find_source(str(tmp_path / "missing"), "en", "cpu")


def test_without_the_extra_it_imports_and_says_what_to_install():
    done = python(
        "import sys; sys.modules['torch'] = None; from wsd.cli.main import main\n"
        "sys.argv = ['wsd', 'evaluate', 'sample-test', '--system', 'contextual']; main()"
    )
    assert done.returncode
    assert 'pip install ".[contextual]"' in done.stderr
    assert "Traceback" not in done.stderr
