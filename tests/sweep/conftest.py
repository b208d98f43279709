import sys

import pandas as pd
import pytest

from sweep.run import sweep
from sweep.store.folder import TABLES

GRID = {"p1": [1, 2], "p2": [2, 3], "p3": [0.5, 0.9], "p5": [1, 3], "p7": [0.001, 0.01]}
CORPORA = {"tune": "sample-tune", "test": "sample-test"}
MIXED_GRID = {"p1": [1, 2], "p2": [2, 3], "p3": [0.5, 0.9], "p5": [1, 3], "pos": ["n", "nv"]}
SEARCH = {"p1": [1, 2], "p5": {"low": 1, "high": 5, "step": 2}, "p7": {"low": 0.001, "high": 0.1, "log": True}}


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


@pytest.fixture(scope="session")
def experiments():
    search = CORPORA | {"search": SEARCH, "trials": 20}
    return {
        "grid": CORPORA | {"grid": MIXED_GRID},
        "search": search,
        "pareto": search | {"objective": "precision,hubs"},
    }


@pytest.fixture(scope="session")
def runs(tmp_path_factory, experiments):
    folder = tmp_path_factory.mktemp("runs")
    return {name: sweep(experiment, out=folder / name, workers=0) for name, experiment in experiments.items()}
