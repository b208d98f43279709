import os
import shutil
import tempfile
from pathlib import Path

import pytest

from sweep.executors import private_ray

pytest.register_assert_rewrite("tests.sweep.executors.lab")


@pytest.fixture
def lab(tmp_path):
    """Every test that uses it fails if one of its Python processes tried to leave loopback."""
    from tests.sweep.executors.lab import Lab

    # tmp_path is too long for Ray's sockets.
    with tempfile.TemporaryDirectory(dir="/tmp") as temporary:
        lab = Lab(tmp_path, Path(temporary))
        yield lab
        lab.close()
    assert lab.guard_notes("blocked") == []


@pytest.fixture
def ray_environment(monkeypatch):
    """What a process needs in order to start, or join, a Ray that stays on this machine."""
    for name in [name for name in os.environ if name.startswith("RAY_")]:
        monkeypatch.delenv(name)
    folder, in_use = private_ray.make_folder()
    yield dict(private_ray.environment(folder).items() - os.environ.items())
    os.close(in_use)
    shutil.rmtree(folder, ignore_errors=True)
