"""A finished run's figures, for the setting with role `tuned`."""

from typing import Any

import numpy as np
import pandas as pd

from sweep.store.folder import Run
from wsd_core.arrays import Floats
from wsd_core.evaluation.clustering import contingency, paired_f, v_measure
from wsd_core.evaluation.significance import RESAMPLES


def run_figures(run: Run, by_clusters: bool) -> dict[str, Any]:
    if run.info["failed"]:
        errors = pd.concat([run.trials.error, run.selection.error]).dropna()
        return {"status": "failed", "note": errors.iloc[0]}
    tuned = run.selection.set_index("role").loc["tuned"]
    figures = {
        "status": "run",
        "tune_score": tuned.tune_score,
        "score": tuned.test_score,
        "low": tuned.test_low,
        "high": tuned.test_high,
        "senses": tuned.hubs,
        "seconds": run.info["timings"]["total"],
        "signature": run.info["signature"],
    }
    if by_clusters:
        figures |= _cluster_figures(run.read("predictions", filters=[("role", "==", "tuned")]))
    return figures


def _cluster_figures(predictions: pd.DataFrame) -> dict[str, float]:
    """SemEval-2010's two measures, and their geometric mean with its interval over words."""
    from scipy.stats import bootstrap

    tagged = predictions.assign(sense=predictions.gold.str.get(0)).dropna(subset="sense")
    tables = [contingency(word.sense.factorize()[0], word.cluster.to_numpy()) for _, word in tagged.groupby("word")]
    by_word = np.array([(paired_f(table), v_measure(table), table.sum()) for table in tables]).T
    found = bootstrap(by_word, _geometric_mean, paired=True, n_resamples=RESAMPLES, method="percentile", rng=0)
    return {
        "score": float(_geometric_mean(*by_word)),
        "low": found.confidence_interval.low,
        "high": found.confidence_interval.high,
        "paired_f": np.average(by_word[0], weights=by_word[2]),
        "v_measure": np.average(by_word[1], weights=by_word[2]),
    }


def _geometric_mean(first: Floats, second: Floats, sizes: Floats, axis: int = -1) -> Floats:
    return np.sqrt(np.average(first, axis, sizes) * np.average(second, axis, sizes))
