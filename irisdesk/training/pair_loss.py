"""A shift-tolerant, masked pair loss on the very bits and score that the matcher uses."""

import torch
from torch.nn import functional

from irisdesk.domain.template import CELL_BITS, COLUMNS
from irisdesk.recognition.score import INNER_GAIN, INNER_ROWS, USUAL_SHIFT

# All in deviations of the strangers' scores, so that the network gains nothing by scaling every score.
_SAME_EYE_GOAL, _SAME_EYE_SOFTNESS = 26.0, 4.0
_STRANGER_LIMIT = 3.3
_TAIL_WEIGHT, _TRAP_WEIGHT = 30.0, 0.2


def pair_loss(output: torch.Tensor, usable: torch.Tensor, eyes: torch.Tensor) -> torch.Tensor:
    """`eyes` numbers each strip's eye. Negative numbers are traps: strangers spoilt in the same way."""
    # Hard bits with a soft gradient: on soft ones, the network would lean on magnitudes that a code loses.
    soft = torch.tanh(output[:, :-1])
    bits = soft + (soft.sign() - soft).detach()
    # Trust stays a soft weight until training ends. Made hard, it gives worse codes.
    trusted = torch.sigmoid(2 * output[:, -1:]) * usable[:, None]
    whole, inner = _scores(bits * trusted, trusted)

    upper = torch.ones(len(eyes), len(eyes), dtype=torch.bool).triu(1)
    same = eyes[:, None] == eyes
    traps = (eyes[:, None] < 0) & (eyes < 0)
    strangers = whole[upper & ~same & ~traps]
    deviation = strangers.square().mean().add(1e-3).sqrt()

    near = torch.arange(-USUAL_SHIFT, USUAL_SHIFT + 1) % COLUMNS
    best = near[whole[upper & same][:, near].argmax(dim=1, keepdim=True)]
    genuine = torch.minimum(whole, INNER_GAIN * inner)[upper & same].gather(1, best) / deviation
    # The square root keeps a hopeless pair, such as one with wrong circles, from ruling the batch.
    misses = torch.sqrt(1 + functional.softplus((_SAME_EYE_GOAL - genuine) / _SAME_EYE_SOFTNESS)).mean()

    tail = functional.relu(strangers.abs() / deviation - _STRANGER_LIMIT).square().mean()
    # A trap must fail on its inner rows alone, since a lens does cover the outer ones of both eyes.
    trapped = INNER_GAIN * inner[upper & traps][:, near].amax(dim=1) / deviation.detach()
    excess = functional.softplus(trapped - 4.5)
    caught = functional.huber_loss(excess, 0 * excess, reduction="sum", delta=3) / max(len(trapped), 1)
    return misses + _TAIL_WEIGHT * tail + _TRAP_WEIGHT * caught


def _scores(signs: torch.Tensor, trusted: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """N×N×COLUMNS each: the score of every pair at every shift, on all rows and on the inner ones."""
    lead, compared = _correlate(signs), CELL_BITS * _correlate(trusted)
    whole = lead.sum(dim=0) / (compared.sum(dim=0).clamp(min=0) + 64).sqrt()
    return whole, lead[0] / (compared[0].clamp(min=0) + 64).sqrt()


def _correlate(planes: torch.Tensor) -> torch.Tensor:
    spectrum = torch.fft.rfft(planes.contiguous())
    zones = [zone.flatten(1, 2).permute(2, 0, 1) for zone in spectrum.tensor_split([INNER_ROWS], dim=2)]
    products = torch.stack([zone @ zone.mH for zone in zones])
    return torch.fft.irfft(products.permute(0, 2, 3, 1), COLUMNS)
