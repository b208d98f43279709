"""A linear layer in 8-bit integers, on the oneDNN kernels that ship in torch for x86 processors."""

import numpy as np
import torch

from wsd_core.arrays import Array, Floats
from wsd_core.kernel import kernel

LARGEST_WEIGHT = 63
"""Without VNNI, pairs of products are added in 16 bits, which 8-bit weights would overflow."""


class Int8Linear(torch.nn.Module):  # type: ignore[misc]
    """Each token has its own scale, where torch's dynamic quantisation has one for the whole batch.

    So a context's vector does not depend on its batch, and one token's outliers blur no other.
    """

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self.scales = weight.abs().amax(dim=1).clamp_min(1e-12) / LARGEST_WEIGHT
        self.zero_points = torch.zeros(len(weight), dtype=torch.long)
        levels = (weight / self.scales[:, None]).round()
        self.packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None)
        self.row_sums = (levels.sum(dim=1) * self.scales).numpy()
        self.shift = (torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()).numpy()

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        tokens = states.flatten(end_dim=-2).contiguous()
        lows, highs = tokens.amin(1).numpy(), tokens.amax(1).numpy()
        steps = np.maximum((highs - lows) / 255, 1e-12)
        levels = _quantise(tokens.numpy(), lows, steps)
        products = torch.ops.onednn.qlinear_pointwise(
            torch.from_numpy(levels), 1.0, 0, self.packed, self.scales, self.zero_points,
            None, 1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        _restore(products.numpy(), lows, steps, self.row_sums, self.shift)
        return products.unflatten(0, states.shape[:-1])


@kernel
def _quantise(tokens: Floats, lows: Floats, steps: Floats) -> Array:
    levels = np.empty(tokens.shape, np.uint8)
    for token in range(len(tokens)):
        low, per_step = lows[token], np.float32(1) / steps[token]
        for unit in range(tokens.shape[1]):
            levels[token, unit] = np.int32((tokens[token, unit] - low) * per_step + np.float32(0.5))
    return levels


@kernel
def _restore(products: Floats, lows: Floats, steps: Floats, row_sums: Floats, shift: Floats) -> None:
    for token in range(len(products)):
        low, step = lows[token], steps[token]
        for unit in range(products.shape[1]):
            products[token, unit] = products[token, unit] * step + low * row_sums[unit] + shift[unit]
