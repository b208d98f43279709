"""The plain float32 transformers loops: the oracles and the baselines of the fast models."""

import numpy as np
import torch
from transformers import AutoModel, AutoModelForMaskedLM


class PlainEncoder:
    def __init__(self, name):
        self.model = AutoModel.from_pretrained(name, dtype=torch.float32).eval()

    @torch.inference_mode()
    def embed(self, inputs, top):
        """Run the whole model, and sum the four layers up to `top`."""
        vectors = np.zeros((len(inputs), self.model.config.hidden_size), np.float32)
        for rows, batch in _batches(inputs, self.model.config.pad_token_id):
            layers = self.model(**batch, output_hidden_states=True).hidden_states
            for row, states in zip(rows, sum(layers[max(top - 3, 1) : top + 1]), strict=True):
                vectors[row] = states[inputs[row].read].mean(dim=0).numpy()
        return vectors


class PlainMaskedModel:
    def __init__(self, name):
        self.model = AutoModelForMaskedLM.from_pretrained(name, dtype=torch.float32).eval()

    @torch.inference_mode()
    def mask_states(self, inputs):
        """For ModernBERT. Only the mask goes through the head, and the vocabulary is not scored."""
        found = np.zeros((len(inputs), self.model.config.hidden_size), np.float32)
        for rows, batch in _batches(inputs, self.model.config.pad_token_id):
            states = self.model.base_model(**batch).last_hidden_state
            found[rows] = self.model.head(states[range(len(rows)), [inputs[row].read[0] for row in rows]]).numpy()
        return found


def _batches(inputs, padding, size=16):
    """Padded, and sorted by length."""
    order = sorted(range(len(inputs)), key=lambda row: len(inputs[row].ids))
    for start in range(0, len(order), size):
        rows = order[start : start + size]
        ids = [torch.tensor(inputs[row].ids) for row in rows]
        mask = torch.nn.utils.rnn.pad_sequence(list(map(torch.ones_like, ids)), True, 0)
        yield rows, {"input_ids": torch.nn.utils.rnn.pad_sequence(ids, True, padding), "attention_mask": mask}
