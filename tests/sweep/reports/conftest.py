import pytest

from sweep.run import sweep


@pytest.fixture(scope="package")
def make_run(tmp_path_factory):
    """make_run(name, **entries) sweeps on the sample."""

    def make(name, **entries):
        experiment = {"name": name, "tune": "sample-tune", "test": "sample-test"} | entries
        return sweep(experiment, out=tmp_path_factory.mktemp("runs") / name, workers=0)

    return make


@pytest.fixture(scope="package")
def grid_run(make_run):
    return make_run("grid", grid={"p1": [1, 2], "p3": [0.5, 0.9], "p5": [1, 3, 6]})
