import random
import shlex

import pytest

from wsd.studies.pseudowords import make_pseudowords
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.errors import WsdError
from wsd_core.extraction.pseudowords import pseudoword_corpora

TOPICS = [
    ["apple", "orchard", "cider", "basket", "harvest", "blossom"],
    ["engine", "piston", "garage", "mechanic", "fuel", "tyre"],
    ["violin", "orchestra", "melody", "concert", "composer", "piano"],
    ["island", "sailor", "harbour", "ocean", "vessel", "tide"],
]
TOPIC_OF = {word: number for number, words in enumerate(TOPICS) for word in words}


@pytest.fixture
def text(tmp_path):
    draw = random.Random(0)
    lines = []
    for number in range(240):
        first, *others = draw.sample(TOPICS[number % 4], 4)
        article = "An" if first[0] in "aeiou" else "A"
        lines.append(f"{article} {first} was {number} with the {', the '.join(others)} and the {first}s.\n")
    path = tmp_path / "text.txt"
    path.write_text("".join(lines))
    return path


def test_pairs_are_unrelated_unshared_and_leave_no_trace(text):
    corpora = pseudoword_corpora([text], words=3)
    pairs = {}
    for instance in (*corpora.tune.instances, *corpora.test.instances):
        pairs.setdefault(instance.word, set()).update(instance.senses)
        assert instance.text[slice(*instance.head)] == instance.word
        assert instance.senses[0] not in instance.text + instance.id
        assert "An pseudo" not in instance.text
    assert [len({TOPIC_OF[word] for word in pair}) for pair in pairs.values()] == [2] * 6
    assert len(set().union(*pairs.values())) == 12
    for corpus in corpora:
        assert len({(i.word, i.senses, i.split) for i in corpus.instances}) == 3 * 2 * 2


def test_the_seed_decides(text):
    first, again, other = (pseudoword_corpora([text], max_contexts=20, seed=seed) for seed in (0, 0, 1))
    assert first == again != other


def test_the_tables_read_back_and_are_never_overwritten(text, tmp_path):
    made = make_pseudowords([text], tmp_path / "out", words=1, max_contexts=15)
    assert made.senses.contexts.tolist() == [15] * 4
    read = load_corpus(tmp_path / "out/tune.jsonl")
    assert read.instances == pseudoword_corpora([text], words=1, max_contexts=15).tune.instances
    with pytest.raises(WsdError, match="already there"):
        make_pseudowords([text], tmp_path / "out")


def test_force_replaces_earlier_tables_but_never_an_input(text, tmp_path):
    out = tmp_path / "out"
    make_pseudowords([text], out, words=1, max_contexts=15)
    assert make_pseudowords([text], out, words=1, max_contexts=12, force=True).senses.contexts.tolist() == [12] * 4
    before = {path: path.read_bytes() for path in out.iterdir()}
    for source in (out / "../out/test.jsonl", out):
        with pytest.raises(WsdError, match="part of the input"):
            make_pseudowords([text, source], out, force=True)
    with pytest.raises(WsdError, match="a file is in the way"):
        make_pseudowords([text], text, force=True)
    assert before == {path: path.read_bytes() for path in out.iterdir()}


def test_too_little_text_is_explained_and_writes_nothing(tmp_path):
    (tmp_path / "a.txt").write_text("A river bank.\n" * 30)
    with pytest.raises(WsdError, match="too small"):
        make_pseudowords([tmp_path / "a.txt"], tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_printed_command_sweeps_by_ari(text, tmp_path, wsd_command):
    from sweep.store.folder import open_run

    printed = wsd_command("data", "pseudowords", text, "--out", "my words", "--words", 2).stdout
    program, *arguments = shlex.split(printed.splitlines()[-1])
    assert program == "wsd"
    wsd_command(*arguments, "--workers", 0, "--out", "run")
    run = open_run(tmp_path / "run")
    assert run.info["experiment"]["objective"] == "ari"
    assert run.selection.set_index("role").test_score["tuned"] > 0.9
