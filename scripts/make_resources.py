"""Make the generated files in resources/ again: the icons, the sounds and the self-test's video."""

import wave

import cv2
import numpy as np
from PIL import Image
from PySide6.QtGui import QGuiApplication, QIcon

from irisdesk.domain.bundled import RESOURCES
from irisdesk.synthetic.eye import draw_eye

RATE = 48000
TUNES = {"captured": (1320,), "success": (660, 880, 1320), "attention": (440, 330)}
"""The notes of each sound, in hertz."""


def make_icons() -> None:
    QIcon(str(RESOURCES / "icon.svg")).pixmap(256).save(str(RESOURCES / "icon.png"))
    sizes = [(size, size) for size in (16, 24, 32, 48, 64, 256)]
    Image.open(RESOURCES / "icon.png").save(RESOURCES / "icon.ico", sizes=sizes)


def make_sounds() -> None:
    time = np.arange(int(0.14 * RATE)) / RATE
    envelope = np.minimum(1, time / 0.005) * (1 - time / time[-1]) ** 2
    for name, notes in TUNES.items():
        samples = np.concatenate([np.sin(2 * np.pi * note * time) * envelope for note in notes])
        with wave.open(str(RESOURCES / "sounds" / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((samples * 14000).astype("<i2").tobytes())


def make_video() -> None:
    video = cv2.VideoWriter(str(RESOURCES / "selftest.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 20, (320, 240))
    for _ in range(10):
        video.write(cv2.cvtColor(draw_eye(1, size=(320, 240)).image.pixels, cv2.COLOR_GRAY2BGR))
    video.release()


if __name__ == "__main__":
    app = QGuiApplication(["resources", "-platform", "offscreen"])
    make_icons()
    make_sounds()
    make_video()
