"""The plain float32 transformers loop: the oracle and the baseline of the fast encoder."""

import numpy as np
import torch
from transformers import AutoModel


class PlainEncoder:
    def __init__(self, name):
        self.model = AutoModel.from_pretrained(name, dtype=torch.float32).eval()

    @torch.inference_mode()
    def embed(self, inputs, top, batch_size=16):
        """Run the whole model on padded batches, sorted by length, and sum the four layers up to `top`."""
        order = sorted(range(len(inputs)), key=lambda row: len(inputs[row].ids))
        vectors = np.zeros((len(inputs), self.model.config.hidden_size), np.float32)
        for start in range(0, len(order), batch_size):
            rows = order[start : start + batch_size]
            ids = _padded([inputs[row].ids for row in rows], self.model.config.pad_token_id)
            mask = _padded([[1] * len(inputs[row].ids) for row in rows], 0)
            layers = self.model(input_ids=ids, attention_mask=mask, output_hidden_states=True).hidden_states
            for row, states in zip(rows, sum(layers[max(top - 3, 1) : top + 1]), strict=True):
                vectors[row] = states[np.flatnonzero(inputs[row].is_target)].mean(dim=0).numpy()
        return vectors


def _padded(rows, value):
    return torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), True, value)
