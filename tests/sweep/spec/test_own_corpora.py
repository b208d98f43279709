import pandas as pd
import pytest

from sweep.evaluation import evaluate
from wsd_core.errors import WsdError

TEXTS = {
    "Geld": "Die Bank hat den Kredit für das Haus abgelehnt, weil die Zinsen gestiegen sind.",
    "Sitz": "Im Park saß ein alter Mann auf einer Bank und fütterte die Tauben.",
}
GERMAN = pd.DataFrame([{"word": "Bank", "sense": sense, "text": text} for sense, text in TEXTS.items()] * 6)


def test_a_corpus_is_not_silently_analysed_in_the_wrong_language():
    with pytest.raises(WsdError, match="pass --language de"):
        evaluate(GERMAN, "linear")
    assert evaluate(GERMAN, "linear", language="de").scores["recall"] == 1


def test_a_registered_corpus_is_not_read_in_another_corpus_s_language():
    with pytest.raises(WsdError, match="sample-test does not look like the language de"):
        evaluate("sample-test", language="de")


def test_given_lemmas_need_no_language():
    assert evaluate(GERMAN.assign(lemmas=GERMAN.sense), "linear").scores["recall"] == 1


def test_replacing_one_corpus_of_a_bundled_experiment_names_the_other(wsd_command, tmp_path):
    done = wsd_command("sweep", "p180", "--tune", "sample-tune", "--workers", 0, env={"WSD_DATA": tmp_path}, fails=True)
    assert "keeps its own corpus for --test" in done.stderr
