"""The datasets that have a name, as rows of data. `sources.tsv` pins the public copy of each file."""

from typing import NamedTuple

from wsd_core.corpus.formats import coarsewsd, russe, semcor_wsi, semeval, senseval, table
from wsd_core.corpus.formats.reading import Format


class Dataset(NamedTuple):
    name: str
    title: str
    credit: str
    folder: str
    format: Format
    patterns: tuple[str, ...]
    """Which of the folder's files hold its text and its keys."""
    counts: tuple[int, int]
    """Training and test instances as published; a corpus without a split has them all as training ones."""
    measure: str = "recall"
    """Its official figure, by that measure's name."""
    language: str = "en"
    encoding: str = "utf-8"
    untagged: int = 0
    """The instances that its key leaves out, which serve as base text."""
    beside: tuple[str, ...] = ()
    """The files that its reader finds by itself."""


def _one_word(word: str, count: int, credit: str) -> Dataset:
    title = f"The `{word}` corpus, POS-tagged"
    credit += "; in Senseval format by Ted Pedersen, as distributed with NLTK"
    return Dataset(word, title, credit, "line-hard-serve-interest", senseval.FORMAT, (f"{word}.pos",), (count, 0))


def _semcor(part: str, count: int) -> Dataset:
    title, credit = f"SemCor-WSI's {part} set", "Mosolova, Candito and Ramisch, and SemCor's annotators"
    return Dataset(
        f"semcor-wsi-{part}", title, credit, "semcor-wsi", semcor_wsi.FORMAT, (f"{part}.csv",), (0, count), "b_cubed"
    )


def _sample(name: str) -> Dataset:
    title = f"The bundled sample's {name} nouns"
    return Dataset(
        f"sample-{name}", title, "model-written and model-labelled", "", table.FORMAT, (f"{name}.tsv",), (132, 66)
    )


_ROWS = (
    Dataset(
        name="s2ls",
        title="Senseval-2 English lexical sample",
        credit="the Senseval-2 organisers and their annotators",
        folder="senseval2-english-ls",
        format=senseval.FORMAT,
        patterns=("eng-lex-sample.training.xml", "eng-lex-sample.evaluation.xml", "key.sorted"),
        counts=(8611, 4328),
        encoding="latin-1",
    ),
    Dataset(
        name="s3ls",
        title="Senseval-3 English lexical sample",
        credit="the Senseval-3 organisers and their annotators",
        folder="senseval3-english-ls",
        format=senseval.FORMAT,
        patterns=("EnglishLS.train", "EnglishLS.test", "EnglishLS.test.key"),
        counts=(7860, 3944),
        encoding="latin-1",
    ),
    Dataset(
        name="s2ls-es",
        title="Senseval-2 Spanish lexical sample",
        credit="the Senseval-2 organisers and their annotators",
        folder="senseval2-spanish-ls",
        format=senseval.FORMAT,
        patterns=("training.xml", "test.xml", "key"),
        counts=(4480, 2225),
        language="es",
        encoding="latin-1",
    ),
    _one_word("line", 4146, "Leacock, Towell and Voorhees"),
    _one_word("hard", 4333, "Leacock, Chodorow and Miller"),
    _one_word("serve", 4378, "Leacock, Chodorow and Miller"),
    _one_word("interest", 2368, "Bruce and Wiebe"),
    Dataset(
        name="semeval2010",
        title="SemEval-2010 task 14, sense induction",
        credit="the SemEval-2010 organisers and their annotators",
        folder="semeval2010-task14",
        format=semeval.FORMAT,
        patterns=("test_data/*.xml", "unsup_eval/keys/all.key"),
        counts=(0, 8915),
        measure="geometric_2010",
    ),
    Dataset(
        name="semeval2013",
        title="SemEval-2013 task 13, graded sense induction",
        credit="the SemEval-2013 organisers and their annotators",
        folder="semeval2013-task13",
        format=senseval.FORMAT,
        patterns=("test.xml", "test.key"),
        counts=(0, 4664),
        measure="geometric_2013",
        untagged=8,
    ),
    _semcor("dev", 15308),
    _semcor("test", 15445),
    Dataset(
        name="russe-bts",
        title="RUSSE 2018 sense induction, bts-rnc",
        credit="the RUSSE 2018 organisers and their annotators",
        folder="russe2018-bts-rnc",
        format=russe.FORMAT,
        patterns=("train.csv",),
        counts=(0, 3491),
        measure="ari",
        language="ru",
    ),
    Dataset(
        name="russe",
        title="RUSSE 2018 sense induction, wiki-wiki",
        credit="the RUSSE 2018 organisers and their annotators",
        folder="russe2018",
        format=russe.FORMAT,
        patterns=("wiki-wiki/train.csv",),
        counts=(0, 439),
        measure="ari",
        language="ru",
    ),
    Dataset(
        name="coarsewsd",
        title="CoarseWSD-20, `bank` and `java`",
        credit="the CoarseWSD-20 authors and Wikipedia's editors",
        folder="coarsewsd20",
        format=coarsewsd.FORMAT,
        patterns=("*.data.txt",),
        beside=("*.gold.txt", "*/classes_map.txt"),
        counts=(5611, 2384),
    ),
    _sample("tune"),
    _sample("test"),
)
DATASETS = {row.name: row for row in _ROWS}
