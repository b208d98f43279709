import pytest

from wsd_core.corpus.keys import KeyLine, read_key, write_key
from wsd_core.errors import WsdError


def test_labels_weights_comments_and_line_numbers(write):
    path = write("a.key", "!! made up\r\nbank b.1 01 U \r\n\r\nbank\tb.2\tx/0.25 y !! unsure\r\nbank b.3\r\n")
    assert read_key(path) == [
        KeyLine("bank", "b.1", ("01", "U"), (None, None), 2),
        KeyLine("bank", "b.2", ("x", "y"), (0.25, None), 4),
        KeyLine("bank", "b.3", (), (), 5),
    ]


@pytest.mark.parametrize("line", ["bank,b.2,x", *(f"bank b.2 x/{bad}" for bad in ("", "0,5", "-1", "nan", "inf"))])
def test_a_bad_line_is_named(write, line):
    with pytest.raises(WsdError, match=r"a\.key, line 2"):
        read_key(write("a.key", f"bank b.1 x\n{line}\n"))


def test_written_lines_read_back(tmp_path):
    write_key(tmp_path / "a.key", [KeyLine("hot dog", "1", ("and/or",)), KeyLine("bank", "2", ("x", "y"), (0.1, 2))])
    assert read_key(tmp_path / "a.key") == [
        KeyLine("hot_dog", "1", ("and/or",), (1.0,), 1),
        KeyLine("bank", "2", ("x", "y"), (0.1, 2.0), 2),
    ]


def test_a_label_that_would_not_read_back_is_refused(tmp_path):
    with pytest.raises(WsdError, match="river bank"):
        write_key(tmp_path / "a.key", [KeyLine("bank", "1", ("river bank",))])
    assert list(tmp_path.iterdir()) == []
