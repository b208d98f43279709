import shutil

import pytest

from sweep.dashboard.server import serve_dashboard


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
