"""The optimizer of the bundled networks."""

from typing import Any

import torch
from torch import nn

_MOMENTUM = 0.95
_ROUNDS = 5
_QUINTIC = (3.4445, -4.7750, 2.0315)
_LEAST_ROWS = 12


class Muon(torch.optim.AdamW):
    """AdamW, but wide kernels move along their orthogonalized momentum (Jordan et al., 2024).

    Torch's own Muon takes no convolutions.
    """

    def __init__(self, network: nn.Module, weight_decay: float) -> None:
        kernels = [p for p in network.parameters() if p.ndim == 4 and len(p) >= _LEAST_ROWS]
        others = [p for p in network.parameters() if all(p is not kernel for kernel in kernels)]
        super().__init__([{"params": others}, {"params": kernels}], weight_decay=weight_decay, fused=True)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        group = self.param_groups[1]
        for kernel in group["params"]:
            if not self.state[kernel]:  # AdamW loads no state that lacks a step
                self.state[kernel] = {"step": torch.zeros(()), "momentum": torch.zeros_like(kernel)}
            momentum = self.state[kernel]["momentum"].lerp_(kernel.grad, 1 - _MOMENTUM)
            move = _orthogonalized(kernel.grad.lerp(momentum, _MOMENTUM).flatten(1))
            kernel.mul_(1 - group["lr"] * group["weight_decay"])
            # This scale gives a step of AdamW's size, so that both share one learning rate.
            kernel.sub_(move.view(kernel.shape), alpha=0.2 * group["lr"] * max(move.shape) ** 0.5)
            kernel.grad = None  # so that AdamW passes it over
        return super().step(closure)


def _orthogonalized(matrix: torch.Tensor) -> torch.Tensor:
    """Newton-Schulz rounds, which bring every singular value near 1."""
    matrix = matrix / (matrix.norm() + 1e-7)
    a, b, c = _QUINTIC
    for _ in range(_ROUNDS):
        gram = matrix @ matrix.T
        matrix = a * matrix + (b * gram + c * gram @ gram) @ matrix
    return matrix
