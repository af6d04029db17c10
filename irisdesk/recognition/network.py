"""Run an ONNX network from any thread."""

import hashlib
from pathlib import Path
from queue import Empty, SimpleQueue

import cv2
import numpy as np

from irisdesk.domain.errors import ModelError

# Batches give each core an image of its own, which is faster than sharing one small network pass.
cv2.setNumThreads(1)


class Network:
    def __init__(self, path: Path, input_shape: tuple[int, ...], output_shape: tuple[int, ...]) -> None:
        self._idle: SimpleQueue[cv2.dnn.Net] = SimpleQueue()
        try:
            self._onnx = np.frombuffer(path.read_bytes(), np.uint8)
            shape = self.run(np.zeros(input_shape, np.float32)).shape
        except (OSError, cv2.error) as error:
            raise ModelError(f"The model file {path} is missing or damaged.") from error
        if shape != output_shape:
            raise ModelError(f"{path} is not a model of the kind that IrisDesk needs.")
        self.digest = hashlib.sha256(self._onnx.data).hexdigest()[:12]

    def run(self, planes: np.ndarray) -> np.ndarray:
        try:
            net = self._idle.get_nowait()
        except Empty:  # a net serves one thread at a time
            net = cv2.dnn.readNetFromONNX(self._onnx)
        net.setInput(planes[None])
        output = net.forward()[0]
        self._idle.put(net)
        return output
