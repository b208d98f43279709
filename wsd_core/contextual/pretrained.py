"""Loading a model and its tokeniser, and refusing those that would give meaningless vectors."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from safetensors import SafetensorError

from wsd_core.contextual.source import Source, first_line
from wsd_core.errors import WsdError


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
