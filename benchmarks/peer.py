"""open-iris as a peer: its stages after segmentation, on our boundaries and masks, in its own environment."""

import hashlib
import json
import math
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from platformdirs import user_cache_path

from irisdesk.domain.analysis import Analysis

VERSION = "1.11.2"
CACHE = Path(os.environ.get("IRISDESK_BENCHMARK_CACHE") or user_cache_path("irisdesk-benchmarks"))
"""It holds templates of real eyes, so it lies outside the project."""

_ANGLES = np.arange(512) * math.tau / 512  # as many outline points as its own pipeline makes
# The defaults of its HammingDistanceMatcher. `Peer.check` fails if they are not.
_SHIFTS, _STRANGER_MEAN, _GAIN_PER_BIT = range(-15, 16), 0.45, 5e-5
_BAND = 256


class Peer:
    """One worker process, on one core, for each thread that calls it."""

    def __init__(self) -> None:
        self._python = _environment()
        self._templates = CACHE / f"templates-{VERSION}"
        self._templates.mkdir(exist_ok=True)
        self._workers: dict[int, subprocess.Popen] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers.values():
            worker.communicate()

    def template(self, analysis: Analysis) -> Path | None:
        """Cached by image and geometry. Any boundaries give one, even if we refuse the image."""
        if analysis.strip is None:
            return None
        path = self._path(given := _inputs(analysis))
        if not path.exists():
            self._encode(given, path)
        return path

    def time_template(self, analysis: Analysis) -> dict[str, float]:
        """The `seconds` and `cpu_seconds` of its stages alone, never from the cache."""
        given = _inputs(analysis)
        return self._encode(given, self._path(given))

    def match(self, probe: Path, reference: Path) -> dict[str, float]:
        """The `distance` and `seconds` of its own matcher."""
        return self._ask("match", probe, reference)

    def check(self, templates: Sequence[Path | None], scores: np.ndarray, count: int = 60) -> None:
        """Compare `score_all` with its own matcher, on neighbouring rows (mostly one eye) and random ones."""
        present = [row for row, template in enumerate(templates) if template]
        chance = np.random.default_rng(0)
        for draw in range(count if len(present) > 1 else 0):
            place = chance.integers(len(present) - 1)
            first, second = (
                present[place],
                present[place + 1 if draw % 2 else chance.integers(place, len(present))],
            )
            distance = self.match(templates[first], templates[second])["distance"]
            if abs(distance + scores[first, second]) > 1e-5:
                raise SystemExit(
                    f"open-iris gives {distance}, but our copy of its score {-scores[first, second]}."
                )

    def _path(self, given: dict[str, np.ndarray]) -> Path:
        digest = hashlib.sha256(b"".join(array.tobytes() for array in given.values()))
        return self._templates / f"{digest.hexdigest()[:32]}.npy"

    def _encode(self, given: dict[str, np.ndarray], path: Path) -> dict[str, float]:
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            np.savez(Path(folder, "given.npz"), **given)
            times = self._ask("encode", Path(folder, "given.npz"), Path(folder, "template.npy"))
            Path(folder, "template.npy").replace(path)
        return times

    def _ask(self, *request: str | Path) -> dict[str, float]:
        thread = threading.get_ident()
        if thread not in self._workers:
            offline = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1", "OPENBLAS_NUM_THREADS": "1"}
            self._workers[thread] = subprocess.Popen(
                [self._python, Path(__file__).with_name("peer_worker.py")],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                env=os.environ | offline,
            )
        worker = self._workers[thread]
        print(json.dumps(list(map(str, request))), file=worker.stdin, flush=True)
        answer = worker.stdout.readline()
        if not answer:
            raise SystemExit("open-iris stopped. Its error is above.")
        return json.loads(answer)


def score_all(templates: Sequence[Path | None]) -> np.ndarray:
    """Its distance, negated so that higher is more alike, for each row against itself and the later rows."""
    present = np.flatnonzero([template is not None for template in templates])
    scores = np.full((len(templates), len(templates)), np.nan, np.float32)
    if not len(present):
        return scores
    # Axes: template, then code or mask, column, and the bits of a column.
    bits = np.array([np.load(templates[row]) for row in present]).transpose(0, 1, 4, 2, 3, 5)
    bits = bits.reshape(*bits.shape[:3], -1)
    masks = bits[:, 1].astype(np.float32)
    signs = np.where(bits[:, 0], masks, -masks)
    for start in range(0, len(present), _BAND):
        band, later = slice(start, start + _BAND), slice(start, None)
        distances = _distances(signs[band], masks[band], signs[later], masks[later])
        scores[np.ix_(present[band], present[later])] = -distances
    return scores


def _distances(
    probe_signs: np.ndarray, probe_masks: np.ndarray, signs: np.ndarray, masks: np.ndarray
) -> np.ndarray:
    """The mean of the whole code's distance and its halves', at the best shift. Each bit counts twice."""
    best = np.ones((len(probe_signs), len(signs)), np.float32)
    for shift in _SHIFTS:
        compared = 2 * _half_products(np.roll(probe_masks, shift, axis=1), masks)
        differing = compared / 2 - _half_products(np.roll(probe_signs, shift, axis=1), signs)
        total = compared.sum(axis=0)
        halves = (_normalized(differing, compared) * compared).sum(axis=0) / np.maximum(total, 1)
        halves = np.where(compared[1] > 0, halves, _STRANGER_MEAN)  # as it does when its first half is empty
        distance = (_normalized(differing.sum(axis=0), total) + halves) / 2
        best = np.minimum(best, np.where(total > 0, distance, 1))
    return best


def _half_products(probes: np.ndarray, references: np.ndarray) -> np.ndarray:
    probes, references = (array.reshape(len(array), 2, -1) for array in (probes, references))
    return np.array([probes[:, half] @ references[:, half].T for half in range(2)])


def _normalized(differing: np.ndarray, compared: np.ndarray) -> np.ndarray:
    lead = _STRANGER_MEAN - differing / np.maximum(compared, 1)
    return np.maximum(0, _STRANGER_MEAN - lead * (0.5 + _GAIN_PER_BIT * compared))


def _inputs(analysis: Analysis) -> dict[str, np.ndarray]:
    found, shape = analysis.segmentation, analysis.image.pixels.shape
    return {
        "pixels": analysis.image.pixels,
        "hidden": (found.mask.render(shape) <= 127) | (found.clutter.render(shape) > 127),
        "pupil": found.pupil.points(_ANGLES).round(2),
        "iris": found.iris.points(_ANGLES).round(2),
    }


def _environment() -> Path:
    folder = CACHE / f"open-iris-{VERSION}"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (folder / "ready").exists():
        if sys.version_info[:2] != (3, 11):
            raise SystemExit("open-iris pins libraries that need Python 3.11. Run the benchmarks with that.")
        print(f"Installing open-iris {VERSION} in {folder}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run(
            [python, "-m", "pip", "install", "-q", "--no-compile", f"open-iris=={VERSION}"], check=True
        )
        (folder / "ready").touch()
    return python
