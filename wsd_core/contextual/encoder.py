"""Pretrained models from Hugging Face, made to do no more work than we read. It imports torch."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from safetensors import SafetensorError

from wsd_core.arrays import Floats, Ints
from wsd_core.contextual.int8 import Int8Linear
from wsd_core.contextual.source import Source, unloadable, usable_backends
from wsd_core.contextual.windows import Pattern, Window
from wsd_core.errors import WsdError

SUMMED_LAYERS = 4
_LONGEST_TARGET = 12
"""In word pieces."""
_PIECES_PER_BATCH = {"int8": 384, "cpu": 512, "cuda": 16384, "mps": 4096}
_AFTER_ATTENTION = re.compile(r"intermediate|output|out_lin|ffn|mlp|Wo")
"""In the names of the layers that see each piece alone, in the BERT, RoBERTa, MPNet and like families."""
_is_read: ContextVar[torch.Tensor] = ContextVar("is_read")
"""Of the batch that this thread is running."""


class Pieces(NamedTuple):
    """A model's input for one window."""

    ids: list[int]
    read: list[int]
    """The places in `ids` whose states are wanted."""


class _Network:
    """Runs a model on unpadded batches. A subclass says what `_read` takes from each, and its `shape` per window."""

    shape: tuple[int, ...]

    def __init__(self, source: Source, tokeniser: Any, model: Any) -> None:
        if source.backend not in (usable := usable_backends()):
            raise WsdError(f"This machine has no backend {source.backend}. It has: {', '.join(usable)}.")
        self._source, self._tokeniser, self._model = source, tokeniser, model
        self._device = "cpu" if source.backend == "int8" else source.backend
        self._trim()
        model.to(self._device)
        # Transformers sets up its recording of layers in the first run, so threads must not race to it.
        self._run_batch([Pieces([0], [0])])

    def run(self, inputs: list[Pieces]) -> Floats:
        """What is read of each input, in float16. One without pieces gets zeros."""
        results, largest = np.zeros((len(inputs), *self.shape), np.float16), np.finfo(np.float16).max
        batches = list(_batches(inputs, _PIECES_PER_BATCH[self._source.backend]))
        with _workers(self._device) as pool:
            done = pool.map(self._run_batch, ([inputs[row] for row in rows] for rows in batches))
            for rows, result in zip(batches, done, strict=True):
                results[rows] = result.clip(-largest, largest)
        return results

    def _encode(self, texts: list[str], width: int, n_sites: int) -> list[Any]:
        """Tokenise, having checked that `width` pieces fit on each side of so many sites."""
        most = min(self._tokeniser.model_max_length, self._model.config.max_position_embeddings - 2)
        widest = ((most - self._tokeniser.num_special_tokens_to_add()) // n_sites - _LONGEST_TARGET) // 2
        if width > widest:
            raise WsdError(f"window is {width}, but {self._source.name} can read at most {widest}.")
        return self._tokeniser(texts, split_special_tokens=True, verbose=False).encodings

    def _read(self, ids: torch.Tensor, batch: list[Pieces]) -> torch.Tensor:
        raise NotImplementedError

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def _run_batch(self, batch: list[Pieces]) -> Floats:
        is_read = [[place in pieces.read for place in range(len(pieces.ids))] for pieces in batch]
        _is_read.set(torch.tensor(is_read, device=self._device))
        return self._read(torch.tensor([pieces.ids for pieces in batch], device=self._device), batch).cpu().numpy()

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
                        fast = _WhereRead(fast)
                    block.set_submodule(name, fast)


class Encoder(_Network):
    """Gives a target's mean piece, summed over the top layers kept."""

    def __init__(self, source: Source, layer: int) -> None:
        """Keep the blocks up to `layer`, counted from 1. With 0, the model's depth decides."""
        super().__init__(source, *load_pretrained(source, layer))
        self.shape = (self._model.config.hidden_size,)

    def pieces(self, windows: Sequence[Window], width: int) -> list[Pieces]:
        """Each target with up to `width` pieces on each side. One that the tokeniser drops has none."""
        encodings = self._encode([window.text for window in windows], width, 1)
        return [
            _cut(encoding.ids, encoding.special_tokens_mask, _places(encoding, window), width)
            for encoding, window in zip(encodings, windows, strict=True)
        ]

    def _read(self, ids: torch.Tensor, batch: list[Pieces]) -> torch.Tensor:
        layers, is_read = self._model(input_ids=ids, output_hidden_states=True).hidden_states, _is_read.get()
        states = torch.stack(layers[1:][-SUMMED_LAYERS:]).sum(dim=0)
        return states.where(is_read[..., None], 0).sum(dim=1) / is_read.sum(dim=1, keepdim=True)


class MaskedModel(_Network):
    """Gives the states that a masked language model's head would turn into words: the mask's and the target's."""

    def __init__(self, source: Source) -> None:
        tokeniser, model = load_pretrained(source, None)
        # Scoring the whole vocabulary at every piece would cost as much as the model does.
        decoder = model.get_output_embeddings()
        model.set_submodule(next(name for name, one in model.named_modules() if one is decoder), torch.nn.Identity())
        super().__init__(source, tokeniser, model)
        self._embeddings = decoder.weight.detach()
        self.shape = 2, decoder.in_features

    def pieces(self, windows: Sequence[Window], width: int, pattern: Pattern) -> list[Pieces]:
        """Each window with the pattern in its target's place. The first mask and the target's first piece are read."""
        targets, gaps = zip(*map(pattern.fill, windows), strict=True)
        inputs = []
        for encoding, *sites in zip(self._encode([gap.text for gap in gaps], width, 2), targets, gaps, strict=True):
            ids, is_special = encoding.ids, encoding.special_tokens_mask
            target, gap = (_places(encoding, site) for site in sites)
            if not (target and gap):
                inputs.append(Pieces([], []))
                continue
            ids[gap[0] : gap[-1] + 1] = [self._tokeniser.mask_token_id] * pattern.n_masks
            is_special[gap[0] : gap[-1] + 1] = [0] * pattern.n_masks
            first = target[0] + (pattern.n_masks - len(gap)) * (gap[0] < target[0])
            inputs.append(_cut(ids, is_special, [gap[0], first], width))
        return inputs

    @cached_property
    def words(self) -> dict[int, str]:
        """By their ids, the pieces that are letters alone and that begin a word, as any does in Chinese or Japanese."""
        tokeniser = self._tokeniser.backend_tokenizer
        letter = tokeniser.encode("a", add_special_tokens=False).ids[-1]
        texts = tokeniser.decode_batch([[letter, piece] for piece in range(len(self._embeddings))])
        return {
            piece: word
            for piece, text in enumerate(texts)
            if (word := text[1:].removeprefix(" "))
            and all(unicodedata.category(character)[0] in "LM" for character in word)
            and (unicodedata.east_asian_width(word[0]) == "W" or (text[1] == " " and len(word) > 1))
        }

    def best_words(self, states: Floats, count: int) -> tuple[Ints, Floats]:
        """Per state, the `words` that score highest, by their places there, and their scores.

        The head's bias is left out, since it only favours frequent words.
        """
        scores = torch.from_numpy(states).to(self._device) @ self._word_embeddings.T
        best = scores.topk(min(count, len(self.words)))
        return best.indices.cpu().numpy(), best.values.cpu().numpy()

    @cached_property
    def _word_embeddings(self) -> torch.Tensor:
        return self._embeddings[list(self.words)].to(self._device)

    def _read(self, ids: torch.Tensor, batch: list[Pieces]) -> torch.Tensor:
        places = torch.tensor([pieces.read for pieces in batch], device=self._device)
        return self._model(input_ids=ids).logits.take_along_dim(places[..., None], dim=1)


class _WhereRead(torch.nn.Module):  # type: ignore[misc]
    """Applies a layer to the pieces that are read, and gives zeros for the rest."""

    def __init__(self, layer: torch.nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        chosen = _is_read.get()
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


def _places(encoding: Any, window: Window) -> list[int]:
    offsets = enumerate(encoding.offsets)
    return [place for place, (start, end) in offsets if start < window.end and end > window.start][:_LONGEST_TARGET]


def _cut(ids: list[int], is_special: list[int], read: list[int], width: int) -> Pieces:
    near = {place for site in read for place in range(site - width, site + width + 1)}
    kept = [place for place, special in enumerate(is_special) if special or place in near] if read else []
    return Pieces([ids[place] for place in kept], [kept.index(place) for place in read])


def _batches(inputs: list[Pieces], n_pieces: int) -> Iterator[list[int]]:
    """Rows of one length, so that nothing is padded."""
    by_length = defaultdict(list)
    for row, pieces in enumerate(inputs):
        if pieces.ids:
            by_length[len(pieces.ids)].append(row)
    for length, rows in sorted(by_length.items(), reverse=True):
        size = max(n_pieces // length, 1)
        yield from (rows[start : start + size] for start in range(0, len(rows), size))


def load_pretrained(source: Source, layer: int | None) -> tuple[Any, Any]:
    """The tokeniser, and the model without its blocks above `layer`. With None, it is whole and has its head."""
    place, options = _nearest_copy(source), {"revision": source.revision, "trust_remote_code": False}
    kind = transformers.AutoModelForMaskedLM if layer is None else transformers.AutoModel
    try:
        with _quiet():
            config = transformers.AutoConfig.from_pretrained(place, **options)
            _check_reads_both_ways(source, config)
            if layer is not None:
                config.num_hidden_layers = _blocks_kept(source, layer, config.num_hidden_layers)
            tokeniser = transformers.AutoTokenizer.from_pretrained(place, **options)
            model, report = kind.from_pretrained(
                place, config=config, dtype=torch.float32, output_loading_info=True, **options
            )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise unloadable(source.name, error) from error
    # Transformers makes up what it does not find: an empty vocabulary, or random weights.
    if not tokeniser.is_fast or len(tokeniser) <= len(tokeniser.all_special_ids):
        raise unloadable(source.name, "it has no tokenizer.json")
    missing = sorted(name for name in report["missing_keys"] if "pooler" not in name)
    if layer is None and any(not name.startswith(model.base_model_prefix) for name in missing):
        raise unloadable(source.name, "it was saved without the head that predicts masked words")
    if missing:
        raise unloadable(source.name, f"it has no weights for {missing[0]}")
    return tokeniser, model.eval()


def _check_reads_both_ways(source: Source, config: Any) -> None:
    if config.is_encoder_decoder:
        raise unloadable(source.name, "it is an encoder-decoder model")
    kind = type(config)
    generates = (
        kind in transformers.MODEL_FOR_CAUSAL_LM_MAPPING and kind not in transformers.MODEL_FOR_MASKED_LM_MAPPING
    )
    if getattr(config, "is_decoder", False) or (generates and not getattr(config, "use_bidirectional_attention", None)):
        raise unloadable(source.name, "it is a decoder-only model, which cannot see the text after a word")


def _nearest_copy(source: Source) -> str:
    """The folder of a model that is already downloaded. Given its name, the hub's client would go online even so."""
    if Path(source.name).is_dir():
        return source.name
    names = "model.safetensors", "tokenizer.json"
    files = [try_to_load_from_cache(source.name, name, revision=source.revision) for name in names]
    return str(Path(str(files[0])).parent) if all(isinstance(file, str) for file in files) else source.name


def _blocks_kept(source: Source, layer: int, n_blocks: int) -> int:
    if layer > n_blocks:
        raise WsdError(f"layer is {layer}, but {source.name} has the layers 1 to {n_blocks}.")
    # A deep model's top layers serve its training task more than word meaning. A shallow one needs them all.
    return layer or (n_blocks if n_blocks < 12 else n_blocks * 5 // 6)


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
