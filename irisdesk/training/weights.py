"""Move weights between torch and ONNX. An exported file keeps torch's names, so it can be trained further."""

import warnings
from pathlib import Path

import onnx
import torch
from torch import nn

from irisdesk.domain.errors import ModelError


def export(network: nn.Module, input_shape: tuple[int, ...], path: Path) -> None:
    network = network.eval().to(memory_format=torch.contiguous_format)  # type: ignore[call-overload]
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter leaves source paths out of the file, and batch norm unfolded.
        torch.onnx.export(
            network,
            (torch.zeros(1, *input_shape),),
            path,
            dynamo=False,
            do_constant_folding=False,
            opset_version=17,
        )


def load(network: nn.Module, path: Path) -> None:
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in onnx.load(path).graph.initializer}
    for name, tensor in network.state_dict().items():
        if not tensor.is_floating_point():
            continue
        if name not in stored or stored[name].shape != tensor.shape:
            raise ModelError(
                f"{path} holds another architecture, so it cannot be trained further as this one. "
                "Leave out --fine-tune, or start from other --models."
            )
        tensor.copy_(torch.tensor(stored[name]))
