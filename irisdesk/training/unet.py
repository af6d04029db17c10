"""The segmenter's network."""

import torch
from torch import nn

WIDTHS = (16, 32, 48, 64, 80)


def _convolve(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding=(kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class UNet(nn.Module):
    """Gives logits for the pupil disc, the iris disc and the visible iris, at half the input's size."""

    def __init__(self) -> None:
        super().__init__()
        steps = list(zip(WIDTHS, WIDTHS[1:], strict=False))
        self.stem = nn.Sequential(_convolve(1, WIDTHS[0], 6, 2), _convolve(WIDTHS[0], WIDTHS[0]))
        self.down = nn.ModuleList(nn.Sequential(_convolve(a, b, 3, 2), _convolve(b, b)) for a, b in steps)
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in reversed(steps))
        self.up = nn.ModuleList(_convolve(a, a) for a, _ in reversed(steps))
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
