"""A Hugging Face encoder, made to do no more work than the targets' vectors need. It imports torch."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from safetensors import SafetensorError

from wsd_core.arrays import Floats
from wsd_core.contextual.int8 import Int8Linear
from wsd_core.contextual.source import Source, first_line, usable_backends
from wsd_core.contextual.windows import Window
from wsd_core.errors import WsdError

SUMMED_LAYERS = 4
_LONGEST_TARGET = 12
"""In word pieces."""
_PIECES_PER_BATCH = {"int8": 512, "cpu": 512, "cuda": 16384, "mps": 4096}
_AFTER_ATTENTION = re.compile(r"intermediate|output|out_lin|ffn|mlp")
"""In the names of the layers that see each piece alone, in the BERT, RoBERTa, MPNet and like families."""
_is_target: ContextVar[torch.Tensor] = ContextVar("is_target")
"""Of the batch that this thread is running."""


class Pieces(NamedTuple):
    """The encoder's input for one window."""

    ids: list[int]
    is_target: list[bool]


class Encoder:
    def __init__(self, source: Source, layer: int) -> None:
        """Keep the blocks up to `layer`, counted from 1. With 0, the model's depth decides."""
        if source.backend not in (usable := usable_backends()):
            raise WsdError(f"This machine has no backend {source.backend}. It has: {', '.join(usable)}.")
        self._source = source
        self._device = "cpu" if source.backend == "int8" else source.backend
        self._tokeniser, self._model = load_pretrained(source, layer)
        self._trim()
        self._model.to(self._device)
        # Transformers sets up its recording of layers in the first run, so threads must not race to it.
        self._run([Pieces([0], [True])])

    @property
    def size(self) -> int:
        return self._model.config.hidden_size

    def pieces(self, windows: Sequence[Window], width: int) -> list[Pieces]:
        """Each target with up to `width` pieces on each side. One that the tokeniser drops has none."""
        most = min(self._tokeniser.model_max_length, self._model.config.max_position_embeddings - 2)
        widest = (most - self._tokeniser.num_special_tokens_to_add() - _LONGEST_TARGET) // 2
        if width > widest:
            raise WsdError(f"window is {width}, but {self._source.name} can read at most {widest}.")
        encoded = self._tokeniser([window.text for window in windows], split_special_tokens=True, verbose=False)
        return [_cut(*pair, width) for pair in zip(encoded.encodings, windows, strict=True)]

    def embed(self, windows: Sequence[Window], width: int, advance: Callable[[int], None]) -> Floats:
        """A row per window: its target's mean piece, summed over the top layers kept.

        `advance(n)` hears of each n rows done.
        """
        inputs = self.pieces(windows, width)
        vectors = np.zeros((len(inputs), self.size), np.float32)
        batches = list(_batches(inputs, _PIECES_PER_BATCH[self._source.backend]))
        with _workers(self._device) as pool:
            results = pool.map(self._run, ([inputs[row] for row in rows] for rows in batches))
            for rows, result in zip(batches, results, strict=True):
                vectors[rows] = result
                advance(len(rows))
        return vectors

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def _run(self, batch: list[Pieces]) -> Floats:
        ids, is_target = (torch.tensor(rows, device=self._device) for rows in zip(*batch, strict=True))
        _is_target.set(is_target)
        layers = self._model(input_ids=ids, output_hidden_states=True).hidden_states
        states = torch.stack(layers[1:][-SUMMED_LAYERS:]).sum(dim=0)
        sums = states.where(is_target[..., None], 0).sum(dim=1)
        return (sums / is_target.sum(dim=1, keepdim=True)).cpu().numpy()

    def _trim(self) -> None:
        """Quantise the blocks, and let the last one skip the pieces that nothing will read."""
        n_blocks = self._model.config.num_hidden_layers
        lists = (module for module in self._model.modules() if isinstance(module, torch.nn.ModuleList))
        blocks = next((found for found in lists if len(found) == n_blocks), torch.nn.ModuleList())
        for block in blocks:
            for name, layer in list(block.named_modules()):
                if isinstance(layer, torch.nn.Linear):
                    fast = Int8Linear(layer) if self._source.backend == "int8" else layer
                    if block is blocks[-1] and _AFTER_ATTENTION.search(name):
                        fast = _TargetOnly(fast)
                    block.set_submodule(name, fast)


class _TargetOnly(torch.nn.Module):  # type: ignore[misc]
    """Applies a layer to the target's pieces, and gives zeros for the rest."""

    def __init__(self, layer: torch.nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        chosen = _is_target.get()
        outputs = self.layer(states[chosen])
        return outputs.new_zeros(*chosen.shape, outputs.shape[-1]).index_put_((chosen,), outputs)


@contextmanager
def _workers(device: str) -> Iterator[ThreadPoolExecutor]:
    """A batch per core is faster than all cores on each batch, whose many small steps do not divide well."""
    threads = torch.get_num_threads()
    pool = ThreadPoolExecutor(threads if device == "cpu" else 1, initializer=torch.set_num_threads, initargs=(1,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


def _cut(encoding: Any, window: Window, width: int) -> Pieces:
    target = [
        place for place, (start, end) in enumerate(encoding.offsets) if start < window.end and end > window.start
    ][:_LONGEST_TARGET]
    if not target:
        return Pieces([], [])
    near = range(target[0] - width, target[-1] + width + 1)
    kept = [place for place, special in enumerate(encoding.special_tokens_mask) if special or place in near]
    ids = encoding.ids
    return Pieces([ids[place] for place in kept], [place in target for place in kept])


def _batches(inputs: list[Pieces], n_pieces: int) -> Iterator[list[int]]:
    """Rows of one length, so that nothing is padded."""
    by_length = defaultdict(list)
    for row, pieces in enumerate(inputs):
        if pieces.ids:
            by_length[len(pieces.ids)].append(row)
    for length, rows in sorted(by_length.items(), reverse=True):
        size = max(n_pieces // length, 1)
        yield from (rows[start : start + size] for start in range(0, len(rows), size))


def load_pretrained(source: Source, layer: int) -> tuple[Any, Any]:
    """The tokeniser, and the model without its blocks above `layer`."""
    options = {"revision": source.revision, "local_files_only": _is_here(source), "trust_remote_code": False}
    try:
        with _quiet():
            config = transformers.AutoConfig.from_pretrained(source.name, **options)
            if config.is_encoder_decoder:
                raise _unusable(source, "it has a decoder")
            config.num_hidden_layers = _blocks_kept(source, layer, config.num_hidden_layers)
            tokeniser = transformers.AutoTokenizer.from_pretrained(source.name, **options)
            model, report = transformers.AutoModel.from_pretrained(
                source.name, config=config, dtype=torch.float32, output_loading_info=True, **options
            )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise _unusable(source, first_line(error)) from error
    # Transformers makes up what it does not find: an empty vocabulary, or random weights.
    if not tokeniser.is_fast or len(tokeniser) <= len(tokeniser.all_special_ids):
        raise _unusable(source, "it has no tokenizer.json")
    if missing := sorted(name for name in report["missing_keys"] if "pooler" not in name):
        raise _unusable(source, f"it has no weights for {missing[0]}")
    return tokeniser, model.eval()


def _is_here(source: Source) -> bool:
    return Path(source.name).is_dir() or all(
        isinstance(try_to_load_from_cache(source.name, file, revision=source.revision), str)
        for file in ("model.safetensors", "tokenizer.json")
    )


def _blocks_kept(source: Source, layer: int, n_blocks: int) -> int:
    if layer > n_blocks:
        raise WsdError(f"layer is {layer}, but {source.name} has the layers 1 to {n_blocks}.")
    # A deep model's top layers serve its training task more than word meaning. A shallow one needs them all.
    return layer or (n_blocks if n_blocks < 12 else n_blocks * 5 // 6)


def _unusable(source: Source, reason: str) -> WsdError:
    return WsdError(
        f"Cannot load the encoder {source.name} ({reason}). "
        "Give the name or the folder of a model like BERT, with its tokeniser."
    )


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the report on the weights that we leave out on purpose, and the bar for loading the rest."""
    log = transformers.logging
    verbosity, had_bar = log.get_verbosity(), log.is_progress_bar_enabled()
    log.set_verbosity_error()
    log.disable_progress_bar()
    try:
        yield
    finally:
        log.set_verbosity(verbosity)
        if had_bar:
            log.enable_progress_bar()
