import pytest

from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.errors import WsdError
from wsd_core.text.language_check import check_language
from wsd_core.text.languages import analyser_signature, content_rule
from wsd_core.text.lexicon import root_classes

GERMAN = (
    "Die Bank hat ihren Kunden in diesem Jahr weniger Kredite gegeben, weil die Zinsen gestiegen sind und "
    "viele Familien sich kein eigenes Haus mehr leisten können."
)
GEORGIAN = "ბანკი მდინარის პირას დგას და ხალხი იქ ყოველ დღე მიდის"


def test_the_rule_is_said_per_language():
    assert "nouns" in content_rule("en") and "HanTa" in content_rule("de")
    assert "less stop words" in content_rule("ro")
    assert "--stopwords" in content_rule("ka")


def test_the_signature_names_the_tagger():
    assert "textblob-" in analyser_signature("en") and "hanta-" in analyser_signature("de")


def test_an_unknown_language_lists_the_known_ones():
    with pytest.raises(WsdError, match=r"Unknown language 'xx'.* de, "):
        content_rule("xx")


def test_roots_come_from_a_stemmer_or_else_from_lemmas():
    assert len(set(root_classes(["Connected", "connections", "connect"], "en"))) == 1
    assert len(set(root_classes(["broaştele", "broaștelor"], "ro"))) == 1
    assert root_classes(["rosam", "rosarum"], "la") == ["rosa", "rosa"]


def test_text_in_another_language_is_refused_with_the_option_to_pass():
    check_language([GERMAN], "de")
    with pytest.raises(WsdError, match="--language de"):
        check_language([GERMAN], "en")
    with pytest.raises(WsdError, match="--language en"):
        check_language([instance.text for instance in load_corpus("sample-tune").instances], "ro")


def test_text_in_another_script_is_refused():
    with pytest.raises(WsdError, match="script is Georgian"):
        check_language([GEORGIAN] * 3, "en")


@pytest.mark.parametrize("texts", [[], ["Die Bank"], ["blorf zibble quonk bank frell wug"] * 20])
def test_short_text_and_jargon_pass(texts):
    assert check_language(texts, "en") is None
