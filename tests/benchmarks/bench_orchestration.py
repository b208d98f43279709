"""Whole commands on Ray: against the first release on Ray, on this same Python, and against one core."""

import compileall
import io
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import wsd
from tests.benchmarks.timing import Comparison, run_wsd, seconds
from wsd_core.errors import WsdError

RELEASE = "f3cccf4"
ROOT = Path(__file__).parents[2]

# Both releases read this table, and have these parameters.
SMALL_WORDS = """
system = "senses"
tune = "semcor.jsonl"
objective = "b_cubed"
[grid]
decay = [0.0, 0.4, 0.8]
detail = [0.6, 0.8]
min_share = [0.02, 0.1]
"""
KMEANS = """
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer

def topics(contexts, k=4, most=1000):
    vectors = TfidfVectorizer(analyzer=lambda context: context.lemmas, max_features=most).fit_transform(contexts)
    return KMeans(min(k, len(contexts)), random_state=0).fit_predict(vectors)
"""
ONE_FUNCTION = """
system = "kmeans:topics"
tune = "s2ls"
[grid]
k = [2, 3, 4, 6, 8, 12]
most = [100, 300, 1000]
pos = ["n", "nva"]
"""


def unpack_release(folder):
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE], capture_output=True)
    if archive.returncode:
        raise WsdError(f"it needs a clone that holds the commit {RELEASE}.")
    tarfile.open(fileobj=io.BytesIO(archive.stdout)).extractall(folder)  # noqa: SIM115
    compileall.compile_dir(folder, quiet=2)


def run():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        unpack_release(folder / "release")
        table = wsd.corpus_frame("semcor-wsi-dev", lemmas=False)
        table[["id", "word", "text", "target_start", "target_end", "senses", "split"]].to_json(
            folder / "semcor.jsonl", orient="records", lines=True
        )
        for file, text in {"small.toml": SMALL_WORDS, "kmeans.py": KMEANS, "kmeans.toml": ONE_FUNCTION}.items():
            (folder / file).write_text(text)

        released_env = os.environ | {"PYTHONPATH": str(folder / "release")}
        if os.environ.get("WSD_DATA"):
            released_env["WSD_DATA"] = str(Path(os.environ["WSD_DATA"]).resolve())

        def released(*arguments):
            command = [sys.executable, "-P", "-m", "sweep", "sweep", *map(str, arguments), "--out", folder / "old"]
            # Ray's workers import from the current folder first, so that must not be this clone.
            subprocess.run(command, cwd=folder, env=released_env, capture_output=True, check=True)

        def ours(*arguments):
            run_wsd("sweep", *arguments, "--out", folder / "new")

        search = ("search", "--trials", 2000)
        jobs = {
            "p1800": (["p1800"], 1.25, 3),
            "a search of 300 trials": (["search"], 1.7, 3),
            "a search of 2,000 trials": (search, 2, 1),
            "12 settings of senses on 1,271 small words": ([folder / "small.toml"], 3, 1),
        }
        for job, (arguments, goal, repeats) in jobs.items():
            times = []
            for command in (released, ours):
                if job != "a search of 2,000 trials":
                    # Fills the caches of analysed text and of compiled code.
                    command(*arguments, "--fresh", "--workers", 0)
                times.append(seconds(lambda: command(*arguments, "--fresh"), repeats))  # noqa: B023
            yield Comparison(job, f"{RELEASE} on Ray", *times, goal)
            if job == "p1800":
                again = [seconds(lambda: command("p1800"), 5) for command in (released, ours)]  # noqa: B023
                yield Comparison("the finished p1800, again", RELEASE, *again, 1)

        ours("p180", "--tune", "s2ls", "--workers", 0)
        for job, arguments in {
            "p1m": ["p1m"],
            "36 settings of a user's k-means": [folder / "kmeans.toml"],
            "a search of 2,000 trials": search,
        }.items():
            times = [seconds(lambda: ours(*arguments, "--fresh", *more), 1) for more in (["--workers", 0], [])]  # noqa: B023
            yield Comparison(f"{job} on Ray", "--workers 0", *times, 1.6 if times[0] >= 10 else None)
