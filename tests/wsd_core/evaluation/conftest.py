import pytest


@pytest.fixture
def write(tmp_path):
    """write(name, *lines) makes that file, and returns its path."""

    def make(name, *lines):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return tmp_path / name

    return make
