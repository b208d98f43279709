"""Run folders of earlier formats, as the present one would have them. The files themselves are never changed."""

import io
from pathlib import Path
from typing import Any


def info_of_format_1(info: dict[str, Any]) -> dict[str, Any]:
    experiment, tune, test = info["experiment"], info["data"]["tune"], info["data"]["test"]
    axes = experiment.get("grid") or experiment.get("search", {})
    is_same = test and test["checksum"] == tune["checksum"]
    how = {"measure": experiment["objective"], "protocol": "not held out" if is_same else "held out"}
    return info | {
        "experiment": experiment | {"race": False, "min_contexts": 0},
        "data": {"tune": tune, "test": [test | how] if test else []},
        "varied": [name for name, axis in axes.items() if len(axis) > 1],
        "log_scale": [name for name, axis in axes.items() if isinstance(axis, dict) and axis["log"]],
        "columns": {name: {"parameter": name, "is_text": False, "default": None} for name in info["parameters"]},
        "dropped": 0,
        "provenance": [],
        # It recorded neither its stop list nor its base text.
        "reading": {},
        "language": tune["analyser"].partition(":")[0],
    }


def table_of_format_1(path: Path, info: dict[str, Any]) -> Path | io.BytesIO:
    """A Parquet file with the present columns."""
    import pandas as pd

    if path.stem == "words":
        return path
    if path.stem == "seeds":
        table = pd.DataFrame(columns=["phase", "corpus", "role", "trial", "seed", "score"])
    else:
        table = pd.read_parquet(path)
    corpus = next((test["name"] for test in info["data"]["test"]), None)
    texts = {
        "trials": {"traceback": None},
        "selection": {"corpus": corpus, "measure": info["experiment"]["objective"], "traceback": None},
        "test_words": {"corpus": corpus},
        "predictions": {"corpus": corpus},
    }.get(path.stem, {})
    table = table.assign(
        **{name: pd.array([text] * len(table), "str") for name, text in texts.items() if name not in table}
    )
    if path.stem == "predictions":
        table["gold_weights"] = table.cluster.map(lambda _: list[float]())
        table["seed_clusters"] = table.cluster.map(lambda cluster: [cluster])
    return io.BytesIO(table.to_parquet())
