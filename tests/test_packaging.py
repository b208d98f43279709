"""The wheel, built from the sdist as an index's would be, holds what an installed copy reads and nothing else."""

import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
# Each folder of the checkout, and its place in the wheel.
SHIPPED = {"wsd": "wsd", "wsd_core": "wsd_core", "sweep": "sweep", "experiments": "sweep/bundled"}


def test_the_wheel_holds_the_packages_their_data_and_the_experiments(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT], check=True)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}

    assert held == {
        f"{place}/{path.relative_to(ROOT / folder)}"
        for folder, place in SHIPPED.items()
        for path in (ROOT / folder).rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {
        "sweep/bundled/p180.toml",
        "wsd/own_text/assets/senses.html",
        "sweep/reports/templates/report.html",
        "wsd/py.typed",
        "wsd_core/corpus/datasets/sample/tune.tsv",
        "wsd_core/corpus/datasets/sources.tsv",
    } <= held
