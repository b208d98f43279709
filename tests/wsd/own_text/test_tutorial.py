import os
import re
import subprocess
import sys
from pathlib import Path

from wsd_core.systems.few_shot import FEW_SHOT

PAGE = (Path(__file__).parents[3] / "docs/own-text.md").read_text(encoding="utf-8")


def test_the_tutorial_runs_and_prints_what_it_shows(tmp_path):
    blocks = re.findall(r"```(\w+)\n(.*?)```", PAGE.partition("## Reference")[0], re.DOTALL)
    script = ['wsd() { "$PYTHON" -m wsd "$@"; }', 'python() { "$PYTHON" "$@"; }']
    script += [code if kind == "sh" else f"python - <<'END'\n{code}END" for kind, code in blocks if kind != "text"]
    done = subprocess.run(
        ["bash", "-ec", "\n".join(script)],
        cwd=tmp_path,
        env=os.environ | {"PYTHON": sys.executable},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    for kind, printed in blocks:
        assert kind != "text" or " ".join(printed.split()) in " ".join(done.stdout.split())
    assert (tmp_path / "pitch/senses.html").exists()


def test_the_reference_gives_every_parameter_with_its_default():
    for name, parameter in FEW_SHOT.parameters.items():
        assert f"| `{name}` | {parameter.default} |" in PAGE
