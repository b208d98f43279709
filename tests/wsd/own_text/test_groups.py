import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import jensenshannon
from scipy.stats import binomtest, permutation_test

import wsd
from wsd_core.errors import WsdError


def lines(*groups, word="w"):
    return pd.DataFrame(
        [(word, sense, year) for year, senses in enumerate(groups) for sense in senses],
        columns=["word", "sense", "year"],
    )


def test_shares_intervals_distance_and_p_are_scipys():
    early, late = "aaaaabb", "abbbbcc"
    groups, changes = wsd.compare_groups(lines(early, late), "year")
    assert list(groups.columns) == ["word", "group", "sense", "size", "share", "low", "high"]
    assert groups["size"].tolist() == [5, 2, 0, 1, 4, 2]
    for row in groups.itertuples():
        assert (row.low, row.high) == pytest.approx(binomtest(row.size, 7).proportion_ci(method="wilson"))

    def distance(*samples):
        return jensenshannon(*(np.bincount(sample, minlength=3) for sample in samples), base=2)

    samples = [np.array(["abc".index(sense) for sense in senses]) for senses in (early, late)]
    exact = permutation_test(samples, distance, alternative="greater", vectorized=False)
    assert changes.distance.item() == pytest.approx(exact.statistic)
    assert changes.p.item() == pytest.approx(exact.pvalue, abs=0.01)


def test_words_are_ranked_and_edge_cases_have_a_row():
    cases = {
        "same": ("ab", "ab"),
        "alone": ("ab",),
        "one": ("aa", "a"),
        "apart": ("aaa", "bbb", "ccc"),
        "none": ([None],),
    }
    table = pd.concat(lines(*groups, word=word) for word, groups in cases.items())
    changes = wsd.compare_groups(table, "year").changes.set_index("word")
    assert changes.index.tolist() == ["apart", "same", "one", "alone", "none"]
    assert changes.distance.tolist() == pytest.approx([1, 0, 0, np.nan, np.nan], nan_ok=True)
    assert changes.p.tolist()[1:3] == [1, 1]


def test_gold_clusters_give_the_published_change(real_data):
    folder = real_data("dwug-no")
    gold = pd.DataFrame(
        (one.word, one.senses[0], dict(one.columns)["grouping"])
        for one in wsd.load_corpus(folder).instances
        if one.senses
    ).set_axis(["word", "sense", "grouping"], axis=1)
    changes = wsd.compare_groups(gold, "grouping").changes.set_index("word")
    published = pd.read_csv(folder / "stats/opt/stats_groupings.tsv", sep="\t", index_col="lemma").change_graded
    assert changes.distance.to_dict() == pytest.approx(published[changes.index].to_dict())
    assert len(changes) == 3


def test_a_tables_columns_follow_each_occurrence(sample, wsd_command, tmp_path):
    rows = pd.concat([sample["seal"], sample["crane"]])
    year = np.where(rows.senses == sample["crane"].senses.iloc[0], 990, 1990 + np.arange(len(rows)) % 2)
    year[: len(sample["seal"])] = 1990 + np.arange(len(sample["seal"])) % 2
    rows[["text"]].assign(Year=year, source="=Times", code="007").to_csv(tmp_path / "news.csv", index=False)
    said = wsd_command("induce", "news.csv", "--word", "seal", "--word", "crane", "--by", "Year", "--out", "out").stdout
    changes, groups = (pd.read_parquet(tmp_path / f"out/{name}.parquet") for name in ("changes", "groups"))
    assert changes.word.tolist() == ["crane", "seal"]
    assert changes.p[0] < 0.001 < 0.05 < changes.p[1]
    assert f"crane  {changes.distance[0]:.3f}" in said
    assert groups.query("word == 'crane'").group.unique().tolist() == [990, 1990, 1991]

    for table in (
        pd.read_parquet(tmp_path / "out/crane/occurrences.parquet"),
        wsd.tag(tmp_path / "out/crane", tmp_path / "news.csv"),
    ):
        assert table.year.tolist() == year[table.line - 1].tolist()
        assert set(zip(table.source_source, table.code, table.file, strict=True)) == {("=Times", "007", "news.csv")}
        assert (
            groups.query("word == 'crane'").groupby("sense")["size"].sum().to_dict()
            == table.sense.value_counts().to_dict()
        )


def test_an_unknown_column_lists_the_known(texts, tmp_path):
    with pytest.raises(WsdError, match=r"--by has year.*The choices are: file"):
        wsd.induce(texts, "crane", tmp_path / "out", by="year")
    assert not (tmp_path / "out").exists()
