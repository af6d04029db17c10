"""The encoder networks. All take the prepared strip and give the same grid of cells."""

from collections.abc import Callable

import torch
from torch import nn
from torch.nn import functional

from irisdesk.recognition.encoder import HEIGHT, INPUT_SHAPE, OUTPUT_SHAPE, WRAP
from irisdesk.training.layers import convolve, convolve_and_pool

_INPUTS, _OUTPUTS = INPUT_SHAPE[0], OUTPUT_SHAPE[0]
_RING = slice(WRAP // 2, -WRAP // 2)


class Encoder(nn.Module):
    """A body that ends at a quarter of the height and half the width, and the head that all bodies share."""

    def __init__(self, body: nn.Module, features: int) -> None:
        super().__init__()
        self.body = body
        self.head = nn.Conv2d(features, _OUTPUTS, (3, 5), padding=(1, 2), bias=False)
        # With no learnt scale or offset, a bit cannot drift towards a constant that all eyes share.
        self.balance = nn.BatchNorm2d(_OUTPUTS, affine=False)
        self.trust = nn.Parameter(torch.tensor(1.0))

    def forward(self, planes: torch.Tensor) -> torch.Tensor:
        cells = self.balance(self.head(self.body(planes)))[..., _RING].float()
        responses, trust = torch.tanh(cells[:, :-1]), cells[:, -1:] + self.trust
        # A bit that leans one way all round an iris agrees at every turn with strangers' that lean alike.
        weight = torch.sigmoid(2 * trust) * functional.avg_pool2d(planes[:, -1:], (4, 2))[..., _RING]
        lean = (responses * weight).mean(dim=3, keepdim=True) / (weight.mean(dim=3, keepdim=True) + 0.03)
        return torch.cat([cells[:, :-1] - lean, trust], dim=1)


def mini_vgg() -> Encoder:
    first = [*convolve(_INPUTS, 16), *convolve_and_pool(16, 32, (2, 2))]
    second = [*convolve(32, 64), *convolve_and_pool(64, 64, (2, 1))]
    return Encoder(nn.Sequential(*first, *second), 64)


class _Pyramid(nn.Module):
    """After UniNet's feature net: three tanh stages, each at half the size of the last, joined at full size."""

    def __init__(self) -> None:
        super().__init__()
        plan = ((_INPUTS, 16, 7), (16, 32, 5), (32, 64, 3))
        self.stages = nn.ModuleList(nn.Conv2d(a, b, (3, wide), padding=(1, wide // 2)) for a, b, wide in plan)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        joined = []
        for depth, stage in enumerate(self.stages):
            features = torch.tanh(stage(functional.avg_pool2d(features, 2) if depth else features))
            joined.append(
                functional.interpolate(features, INPUT_SHAPE[1:], mode="bilinear") if depth else features
            )
        return functional.avg_pool2d(torch.cat(joined, dim=1), (4, 2))


class _Residual(nn.Sequential):
    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return features + super().forward(features)


class _ByBand(nn.Module):
    """A convolution with other kernels for each band of depth. Columns share theirs, as the eye may turn."""

    def __init__(self, inputs: int, outputs: int, height: int, bands: int = 4) -> None:
        super().__init__()
        self.rows = height // bands
        self.bands = nn.ModuleList(nn.Conv2d(inputs, outputs, 3, padding=1, bias=False) for _ in range(bands))
        self.finish = nn.Sequential(nn.BatchNorm2d(outputs), nn.ReLU())

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        parts = []
        for index, band in enumerate(self.bands):
            top, above = index * self.rows, min(index, 1)
            parts.append(
                band(features[:, :, top - above : top + self.rows + 1])[:, :, above : above + self.rows]
            )
        return self.finish(torch.cat(parts, dim=2))


def dilated() -> Encoder:
    blocks = [_Residual(*convolve(32, 32, dilation=dilation)) for dilation in (1, 2, 4)]
    return Encoder(nn.Sequential(*convolve(_INPUTS, 32), *blocks, nn.AvgPool2d((4, 2))), 32)


def positional() -> Encoder:
    first = [_ByBand(_INPUTS, 32, HEIGHT), _ByBand(32, 32, HEIGHT), nn.AvgPool2d(2)]
    second = [_ByBand(32, 64, HEIGHT // 2), _ByBand(64, 64, HEIGHT // 2), nn.AvgPool2d((2, 1))]
    return Encoder(nn.Sequential(*first, *second), 64)


ARCHITECTURES: dict[str, Callable[[], Encoder]] = {
    "mini-vgg": mini_vgg,
    "uninet": lambda: Encoder(_Pyramid(), 112),
    "dilated": dilated,
    "positional": positional,
}
