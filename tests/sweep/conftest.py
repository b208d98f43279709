import sys

import pandas as pd
import pytest

from sweep.store.folder import TABLES

GRID = {"p1": [1, 2], "p2": [2, 3], "p3": [0.5, 0.9], "p5": [1, 3], "p7": [0.001, 0.01]}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.fixture
def experiment():
    return {"name": "small", "tune": "sample-tune", "test": "sample-test", "grid": dict(GRID)}


@pytest.fixture
def assert_same_tables():
    def check(one, other):
        for table in TABLES:
            found = [pd.read_parquet(f"{folder}/{table}.parquet") for folder in (one, other)]
            pd.testing.assert_frame_equal(*found, check_exact=True, obj=table)

    return check
