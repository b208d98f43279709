import gzip
import subprocess
import sys

import pandas as pd
import pytest

from wsd_core.corpus import limits
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.errors import WsdError

UNDER_A_CAP = """
import resource, sys
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.errors import WsdError
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_AS, (768 * 2**20,) * 2)
try:
    load_corpus(sys.argv[1], encoding="utf-8")
except WsdError as error:
    print(error)
"""


def refusal(path):
    return subprocess.run([sys.executable, "-c", UNDER_A_CAP, path], capture_output=True, text=True, check=True).stdout


def test_a_huge_file_is_refused_unread(write):
    path = write("a.csv", "word,text\n")
    with path.open("r+b") as file:
        file.truncate(8 * 2**30)
    assert "more than 512 MiB" in refusal(path)


def test_a_small_archive_of_a_huge_file_is_refused(write):
    assert "more than 512 MiB" in refusal(write("a.csv.gz", gzip.compress(b"a" * 2**24) * 500))


def test_a_parquet_files_repeated_text_counts_every_time(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2**20)
    pd.DataFrame({"word": "bank", "text": ["bank " * 400] * 1000}).to_parquet(tmp_path / "a.parquet")
    with pytest.raises(WsdError, match="more than 1 MiB"):
        load_corpus(tmp_path / "a.parquet")


def test_too_many_contexts_in_a_senseval_file_are_refused_unparsed(write):
    markup = f'<lexelt item="bank">{"<instance/>" * (limits.MAX_CONTEXTS_PER_WORD + 1)}</lexelt>'
    assert "bank has more than 500,000 contexts" in refusal(write("a.xml", markup))


def test_too_many_contexts_in_a_table_or_across_files(write, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONTEXTS_PER_WORD", 3)
    for split in ("train", "test"):
        assert len(load_corpus(write(f"{split}.csv", "word,text\n" + "bank,t\n" * 3)).instances) == 3
    for source in (tmp_path, write(".more/a.csv", "word,text\n" + "bank,t\n" * 4 + "bank,never,reached\n")):
        with pytest.raises(WsdError, match="bank has more than 3 contexts"):
            load_corpus(source)


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.csv", "word,text\nbank,{}\n"),
        ("a.csv", "word,lemmas\nbank,{}\n"),
        ("a.xml", '<lexelt item="bank">\n<instance id="1"><context><head>{}</head></context></instance></lexelt>'),
        ("a.xml", "<bank.n.test>\n<bank.n.1>{}</bank.n.1></bank.n.test>"),
        ("a.data.txt", "\n0\t{}\n"),
        ("a.conllu", "#\n1\t{}\tbank\tNOUN\t_\t_\t_\t_\t_\tSense=x\n"),
    ],
)
def test_the_longest_context(write, name, template):
    longest = "a" * limits.MAX_CONTEXT_CHARACTERS
    assert len(load_corpus(write(name, template.format(longest))).instances) == 1
    with pytest.raises(WsdError, match="line 2: a context has 100,001 characters"):
        load_corpus(write(name, template.format(longest + "a")))
