import pytest

from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.errors import WsdError
from wsd_core.text.inflection import english_forms
from wsd_core.text.language_check import check_language
from wsd_core.text.languages import analyser_signature, content_rule, former_stop_words, require_known, stop_words
from wsd_core.text.lexicon import root_classes
from wsd_core.text.spelling import folded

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


@pytest.mark.parametrize("code", ["xx", "english", "", "und"])
def test_an_invalid_code_is_refused(code):
    with pytest.raises(WsdError, match="ISO 639"):
        require_known(code)


def test_any_valid_code_is_taken():
    codes = {"eu": "eu", "EN": "en", "deu": "de", "pt_BR": "pt", "zh-Hans": "zh", "tl": "tl", "haw": "haw"}
    assert {code: require_known(code) for code in codes} == codes
    assert "word forms" in content_rule("eu")
    assert check_language([GERMAN], "haw") is None


@pytest.mark.parametrize(
    ("language", "function_words", "nouns"),
    [
        ("en", "the of they were", "interest amount bill system fire name side"),
        ("ru", "и в они её", "дверь вода человек время год"),
        ("de", "der und über", "jahr zeit mensch tag teil"),
        ("es", "el de aunque", "trabajo tiempo lugar día"),
        ("fr", "le dans parce", "état nom début parole"),
    ],
)
def test_stop_lists_hold_function_words_only(language, function_words, nouns):
    assert set(folded(function_words, language).split()) <= stop_words(language)
    assert not set(nouns.split()) & stop_words(language)


def test_the_former_lists_are_kept_for_saved_models():
    assert "bill" in former_stop_words("en") and "дверь" in former_stop_words("ru")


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


def test_a_run_of_invisible_characters_is_no_word():
    assert check_language([GERMAN + " \xad\xad \u200d\u200d"], "de") is None


@pytest.mark.parametrize(
    ("lemma", "pos", "forms"),
    [
        ("swear", "v", "swears swearing swore sworn"),
        ("lie", "v", "lies lying lay lain lied"),
        ("stop", "v", "stops stopping stopped"),
        ("carry", "v", "carries carrying carried"),
        ("have", "v", "has had having"),
        ("knife", "n", "knives"),
        ("big", "a", "bigger biggest"),
    ],
)
def test_english_forms_need_no_dictionary(lemma, pos, forms):
    assert english_forms(lemma, pos) == {lemma, *forms.split()}


@pytest.mark.parametrize(("language", "library"), [("de", "HanTa"), ("zh", "rjieba"), ("ja", "sudachidict_small")])
def test_a_missing_library_names_its_extra(wsd_command, tmp_path, language, library):
    (tmp_path / "hidden").mkdir()
    (tmp_path / f"hidden/{library}.py").write_text(f"raise ModuleNotFoundError(name={library!r})")
    (tmp_path / "a.csv").write_text("word,text,senses,split\nBank,Bank Haus,a,train\nBank,Bank Tür,a,test\n", "utf-8")
    env = {"PYTHONPATH": tmp_path / "hidden", "WSD_CACHE": tmp_path / "cache"}
    message = wsd_command("evaluate", "a.csv", "--language", language, fails=True, env=env).stderr
    assert f"needs {library}" in message and "make languages" in message
