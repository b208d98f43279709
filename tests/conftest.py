import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """real_data(folder) is that folder under $WSD_DATA; the test is skipped where it is missing."""

    def find(folder):
        root = os.environ.get("WSD_DATA")
        if not root or not (Path(root) / folder).exists():
            pytest.skip(f"needs {folder} under $WSD_DATA")
        return Path(root).resolve() / folder

    return find


@pytest.fixture
def wsd_command(tmp_path):
    """Run the real command in tmp_path, and check that it succeeds (or fails) without a traceback."""

    def run(*arguments, fails=False, env=None, stdin=""):
        done = subprocess.run(
            [sys.executable, "-m", "wsd", *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | {name: str(value) for name, value in (env or {}).items()},
            input=stdin,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode != 0) == fails, done.stderr
        return done

    return run
