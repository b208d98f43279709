import shutil

import pytest

from sweep.dashboard.server import serve_dashboard
from sweep.run import sweep

CORPORA = {"tune": "sample-tune", "test": "sample-test"}
GRID = {"p1": [1, 2], "p2": [2, 3], "p3": [0.5, 0.9], "p5": [1, 3], "pos": ["n", "nv"]}
SEARCH = {"p1": [1, 2], "p5": {"low": 1, "high": 5, "step": 2}, "p7": {"low": 0.001, "high": 0.1, "log": True}}


@pytest.fixture(scope="session")
def experiments():
    search = CORPORA | {"search": SEARCH, "trials": 20}
    return {"grid": CORPORA | {"grid": GRID}, "search": search, "pareto": search | {"objective": "precision,hubs"}}


@pytest.fixture(scope="session")
def runs(tmp_path_factory, experiments):
    folder = tmp_path_factory.mktemp("runs")
    return {name: sweep(experiment, out=folder / name, workers=0) for name, experiment in experiments.items()}


@pytest.fixture
def results(tmp_path, runs):
    """A copy of the runs, which a test may change."""
    for name, run in runs.items():
        shutil.copytree(run.folder, tmp_path / "results" / name)
    return tmp_path / "results"


@pytest.fixture
def url(results):
    with serve_dashboard(results, port=0) as dashboard:
        yield dashboard.url
