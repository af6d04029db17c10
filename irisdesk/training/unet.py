"""The segmenter's network."""

from itertools import pairwise

import torch
from torch import nn

from irisdesk.training.layers import convolve, halve_picture

WIDTHS = (16, 32, 48, 64, 80)


class UNet(nn.Module):
    """Gives logits for the pupil disc, the iris disc and the visible iris, at half the input's size."""

    def __init__(self) -> None:
        super().__init__()
        steps = list(pairwise(WIDTHS))
        self.stem = nn.Sequential(halve_picture(WIDTHS[0]), convolve(WIDTHS[0], WIDTHS[0]))
        self.down = nn.ModuleList(nn.Sequential(convolve(a, b, 3, 2), convolve(b, b)) for a, b in steps)
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in reversed(steps))
        self.up = nn.ModuleList(convolve(a, a) for a, _ in reversed(steps))
        self.head = nn.Conv2d(WIDTHS[0], 3, 1)

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        features, skips = self.stem(image), []
        for down in self.down:
            skips.append(features)
            features = down(features)
        for narrow, up in zip(self.narrow, self.up, strict=True):
            skip = skips.pop()
            size = [int(side) for side in skip.shape[2:]]  # OpenCV reads a size, but not a scale factor
            features = up(skip + nn.functional.interpolate(narrow(features), size))
        return self.head(features)
