"""The building blocks that the networks share."""

import torch
from torch import nn
from torch.nn import functional


def convolve(inputs: int, outputs: int, kernel: int = 3, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    padding = dilation * ((kernel - 1) // 2)
    return _finished(nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False))


def convolve_and_pool(inputs: int, outputs: int, pool: tuple[int, int]) -> nn.Sequential:
    """A 3×3 convolution and an average pool fold into one wider, strided convolution that costs far less."""
    return _finished(nn.Conv2d(inputs, outputs, (2 + pool[0], 2 + pool[1]), pool, padding=1, bias=False))


def halve_picture(outputs: int) -> nn.Sequential:
    return _finished(_PictureConvolution(1, outputs, 6, bias=False))


class _PictureConvolution(nn.Conv2d):
    """A stride of 2, with each 2×2 pixels as four channels: OpenCV takes six times as long over one."""

    def forward(self, picture: torch.Tensor) -> torch.Tensor:
        channels, kernel = (functional.pixel_unshuffle(each, 2) for each in (picture, self.weight))
        return functional.conv2d(channels, kernel, padding=1)


def _finished(convolution: nn.Conv2d) -> nn.Sequential:
    return nn.Sequential(convolution, nn.BatchNorm2d(convolution.out_channels), nn.ReLU(inplace=True))
