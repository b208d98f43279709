"""With a small pipeline that is built here, so that no model has to be installed."""

import pytest

from wsd_core.corpus.contexts import Contexts
from wsd_core.corpus.model import Instance
from wsd_core.errors import WsdError
from wsd_core.extraction.find import find_occurrences
from wsd_core.text import pipelines
from wsd_core.text.analyser import annotate
from wsd_core.text.content import content_words
from wsd_core.text.pipelines import pipeline_name, pipeline_signature, with_tokens


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    """For it, "bank" is a verb just after "river", and "boats" is a noun with the lemma "vessel"."""
    nlp = pytest.importorskip("spacy", reason="needs the extra spacy").blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"POS": "PART"})
    ruler.add([[{"LOWER": "bank"}]], {"POS": "NOUN", "LEMMA": "bank"})
    ruler.add([[{"LOWER": "river"}, {"LOWER": "bank"}]], {"POS": "VERB"}, index=1)
    ruler.add([[{"LOWER": "boats"}]], {"POS": "NOUN", "LEMMA": "vessel"})
    nlp.to_disk(folder := tmp_path_factory.mktemp("pipeline"))
    return str(folder)


def test_its_tags_and_lemmas_give_the_content_words_and_are_cached(pipeline, monkeypatch):
    instances = [Instance("1", "bank", "Money and  boats by the bank", "base"), Instance("2", "bank", " ", "base")]
    tagged = with_tokens(instances, pipeline, "en")
    (tokens,) = annotate([Contexts("bank", tagged, 0, 0, "en", None)])
    assert content_words(tokens, pos="n").lists() == [["vessel"], []]
    monkeypatch.delattr(pipelines, "_pipeline")
    assert with_tokens(instances, pipeline, "en") == tagged
    assert pipeline_signature(pipeline, "en") == "en_pipeline-0.0.0"


def test_it_decides_what_is_found(pipeline, tmp_path):
    (tmp_path / "a.txt").write_text("Nothing.\nAn inter-\nesting river bank, and they bank.\n")
    found = find_occurrences([tmp_path], ["bank.v"], analyser=pipeline)
    ((instance, _, line),) = found.occurrences["bank.v"]
    assert (instance.text[: instance.head[1]], line) == ("An interesting river bank", 3)
    assert instance.tokens[3].tag == "VERB"


def test_the_wrong_pipeline_is_refused(pipeline):
    with pytest.raises(WsdError, match="for en, but the language is de"):
        pipeline_name(pipeline, "de")
    for name in ("json", "en_no_such_sm"):
        with pytest.raises(WsdError, match="spacy download"):
            pipeline_name(name, "en")
    with pytest.raises(WsdError, match="for the language eu"):
        pipeline_name("spacy", "eu")


def test_an_installed_model_tells_verbs_from_nouns(tmp_path):
    pytest.importorskip("en_core_web_sm", reason="needs spaCy's model en_core_web_sm")
    (tmp_path / "a.txt").write_text("They bank with a small firm near the old bank.")
    (found,) = find_occurrences([tmp_path], ["bank.v"], analyser="spacy").occurrences["bank.v"]
    assert found.instance.head == (5, 9)
