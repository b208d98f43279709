"""Where users' stages are called. Their code is input: it is given copies, and what it returns is checked once."""

import copy
import pickle
import random
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from sweep.engine.reads import noting_reads
from wsd_core.arrays import Ints
from wsd_core.cache import digest
from wsd_core.corpus.contexts import Word
from wsd_core.errors import WsdError
from wsd_core.stages import Stage
from wsd_core.weights import Weights


class Boundary(NamedTuple):
    """What one word's outputs must be like."""

    word: str
    n_contexts: int
    n_test: int
    n_senses: int
    figures: Sequence[str] = ()

    @classmethod
    def of(cls, word: Word, figures: Sequence[str] = ()) -> Boundary:
        return cls(word.contexts.word, len(word.contexts), word.training.n_test, len(word.training.senses), figures)

    def checked(self, stage: str, output: Any) -> Any:
        """`output` in the form that the kernels trust."""
        if stage in self.figures and not isinstance(output, Real | np.bool_):
            raise WsdError(f"The stage {stage} is a figure, so it must return a number, not {output!r:.60}.")
        if not isinstance(output, Weights):
            if stage in ("clusters", "answers"):
                raise WsdError(
                    f"The stage {stage} returned a {type(output).__name__}, but it must return wsd.Weights. "
                    "Make them with Weights.from_labels or Weights.from_dense."
                )
            return output
        weights = _well_formed(stage, output)
        expected = {"clusters": (self.n_contexts, "context"), "answers": (self.n_test, "test context")}
        if stage not in expected:
            return weights
        if weights.n_rows != expected[stage][0]:
            n_rows, unit = expected[stage]
            raise WsdError(
                f"The stage {stage} returned {weights.n_rows} rows, but it must return {n_rows}: one per {unit}."
            )
        if stage == "answers" and weights.n_labels != self.n_senses:
            raise WsdError(f"The stage answers has {weights.n_labels} labels, but training.senses has {self.n_senses}.")
        if np.isnan(weights.values).any() or np.isposinf(weights.values).any():
            raise WsdError(f"The stage {stage} returned scores that are NaN or infinite.")
        return _highest(weights) if (weights.values < 0).any() else weights

    def checked_siblings(self, stage: str, output: Any, n_settings: int) -> tuple[list[Any], Ints]:
        with suppress(TypeError, ValueError):
            outputs, index = output
            index = np.asarray(index)
            if (
                index.shape == (n_settings,)
                and index.dtype.kind in "iu"
                and 0 <= index.min() <= index.max() < len(outputs)
            ):
                return [self.checked(stage, one) for one in outputs], index
        raise WsdError(
            f"The stage {stage} must return its distinct outputs, and the place among them of each of its "
            f"{n_settings} settings."
        )


def _well_formed(stage: str, weights: Weights) -> Weights:
    """With arrays of its own, in the types for which the kernels are compiled."""
    offsets, labels, values = map(np.asarray, weights[:3])
    is_laid_out = (
        isinstance(weights.n_labels, Integral)
        and offsets.ndim == labels.ndim == values.ndim == 1
        and offsets.dtype.kind in "iu"
        and (not len(labels) or (labels.dtype.kind in "biu" and values.dtype.kind in "biuf"))
        and offsets[:1].tolist() == [0]
        and offsets[-1] == len(labels) == len(values)
        and (offsets[1:] >= offsets[:-1]).all()
    )
    if not is_laid_out:
        raise WsdError(f"The stage {stage} returned Weights whose arrays do not fit together. See help(wsd.Weights).")
    if len(stray := labels[(labels < 0) | (labels >= weights.n_labels)]):
        raise WsdError(
            f"The stage {stage} returned the label {stray[0]}, "
            f"but its {weights.n_labels} labels run from 0 to {weights.n_labels - 1}."
        )
    return Weights(offsets.astype(np.int32), labels.astype(np.int32), values.astype(float), int(weights.n_labels))


def _highest(weights: Weights) -> Weights:
    """Negative scores, such as log-probabilities, are no shares of anything: they only say which label is best."""
    scores = weights.to_dense()
    has_one = np.isfinite(scores).any(axis=1) & (np.diff(weights.offsets) > 0)
    return Weights.from_labels(np.where(has_one, scores.argmax(axis=1), -1), weights.n_labels)


def call_users(
    stage: Stage, inputs: Sequence[Any], values: Mapping[str, Any], seeded_by: object, may_draw: bool = True
) -> Any:
    """Call it on copies of its inputs, which other settings share, and with the global generators seeded."""
    copies = [_copy(one) for one in inputs]
    seed = int(digest(stage.name, seeded_by)[:8], 16)
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)
    before = may_draw or _generators_state()
    with noting_reads():
        output = stage.function(*copies, **values)
    if not may_draw and _generators_state() != before:
        raise WsdError(f"The stage {stage.name} drew random numbers for several settings at once.")
    return output


def _copy(value: Any) -> Any:
    try:
        return copy.deepcopy(value)
    except Exception:  # noqa: BLE001 - an object may refuse in any way
        # It is a handle, such as a lock or an open file, or else it holds one. Only the handle is shared.
        if isinstance(value, tuple | list):
            return getattr(type(value), "_make", type(value))(map(_copy, value))
        with suppress(Exception):
            own = copy.copy(value)
            members = own if isinstance(own, dict) else vars(own)
            members.update({name: _copy(member) for name, member in members.items()})
            return own
        return value


def _generators_state() -> bytes:
    return pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002


@contextmanager
def generators_kept() -> Iterator[None]:
    """So that seeding users' stages leaves a notebook's own random numbers as they were."""
    python, numpy = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)  # noqa: NPY002
