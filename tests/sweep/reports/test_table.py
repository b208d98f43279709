import pandas as pd

from sweep.reports.table import Table

FRAME = pd.DataFrame(
    {
        "word": ["<b>a|b</b>", "01", "50%_off"],
        "score": [0.6456, None, -0.00001],
        "p7": [0.0009, 38.6206, 12345.6],
        "selected": [True, False, False],
    }
)
TABLE = Table(FRAME, percent=["score"])


def test_text_shows_percentages_and_leaves_names_alone():
    rows = [line.split() for line in TABLE.text().splitlines()[2:]]
    assert rows == [
        ["<b>a|b</b>", "64.6", "0.0009", "yes"],
        ["01", "38.62", "no"],
        ["50%_off", "0.0", "12346", "no"],
    ]
    assert TABLE.frame.score[0] == 0.6456


def test_markup_in_cells_stays_text():
    assert r"\<b\>a\|b\</b\>" in TABLE.markdown()
    assert r"50\%\_off" in TABLE.latex()
    assert "&lt;b&gt;a|b" in TABLE.html()


def test_a_table_without_rows_keeps_its_header():
    assert Table(FRAME[:0]).text().split()[:4] == list(FRAME.columns)


def test_sideways():
    rows = [line.split() for line in Table(FRAME[:2], ["score"], sideways=True).text().splitlines()]
    assert rows[0] == ["word", "<b>a|b</b>", "01"]
    assert rows[2:] == [["score", "64.6"], ["p7", "0.0009", "38.62"], ["selected", "yes", "no"]]
