"""The cache of compiled kernels, in a folder that several checkouts and processes share."""

import os
import subprocess
import sys

KERNEL = """
from wsd_core.kernel import kernel
from constants import STEP

@kernel
def step(number):
    return number + STEP
"""


def test_a_damaged_or_outdated_cache_gives_the_right_code(tmp_path):
    def run(step):
        (tmp_path / "constants.py").write_text(f"STEP = {step}")
        code = "import sys, mine; print(mine.step(1), 'numba.np.linalg' in sys.modules)"
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "shared")}
        return subprocess.check_output([sys.executable, "-Bc", code], cwd=tmp_path, env=environment, text=True).split()

    (tmp_path / "mine.py").write_text(KERNEL)
    compiled, loaded = "True", "False"
    assert [run(1), run(1)] == [["2", compiled], ["2", loaded]]
    (stored,) = (tmp_path / "shared").rglob("*.nbc")
    stored.write_bytes(stored.read_bytes()[:-100])
    assert [run(1), run(1), run(2)] == [["2", compiled], ["2", loaded], ["3", compiled]]
