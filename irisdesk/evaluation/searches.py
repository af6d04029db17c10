"""One-to-many searches and repeated enrollments, played out on a matrix of scores."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from irisdesk.domain.eye import Side
from irisdesk.evaluation.metrics import Rate, number, threshold_at
from irisdesk.formats.manifest import ManifestRow


@dataclass(frozen=True, eq=False)
class Searches:
    """Each search is also a stranger's, once the person's own eyes are taken out of the gallery."""

    gallery: int
    """How many eyes are enrolled."""
    own: np.ndarray
    """The score against the person's own enrolled eye. NaN where either could not be read."""
    rival: np.ndarray
    """The best score against anyone else. NaN where nothing could be searched."""
    rank: np.ndarray
    """The person's place among the candidates, from 1. Infinite where `own` is NaN."""

    def fpir(self, threshold: float) -> Rate:
        return Rate.of(self.rival[~np.isnan(self.rival)] >= threshold)

    def fnir(self, threshold: float) -> Rate:
        """As in the station, a search in which two people pass names neither."""
        return Rate.of(~(self.own >= threshold) | (self.rival >= threshold))

    def fnir_at(self, fpir: float) -> Rate:
        """A hit is the right person in first place, above the threshold that gives this FPIR."""
        threshold = threshold_at(np.sort(self.rival[~np.isnan(self.rival)]), fpir)
        return Rate.of(~(self.own >= threshold) | (self.rank > 1))

    def hits(self, rank: int) -> Rate:
        return Rate.of(self.rank <= rank)


class Trial:
    """Each eye's first readable image is enrolled, and every other image is a search."""

    def __init__(self, rows: Sequence[ManifestRow], scores: np.ndarray) -> None:
        self._scores = scores
        self._people = number(row.person for row in rows)
        self._readable = ~np.isnan(scores.diagonal())
        self._shots: dict[tuple[str, Side], list[int]] = defaultdict(list)
        for index, row in enumerate(rows):
            self._shots[row.iris_id].append(index)
        self._enrolled = {
            eye: next((shot for shot in shots if self._readable[shot]), shots[0])
            for eye, shots in self._shots.items()
        }
        self._both_eyes = [
            ((person, side), (person, Side.RIGHT))
            for person, side in self._shots
            if side is Side.LEFT and (person, Side.RIGHT) in self._shots
        ]

    def one_eye(self) -> Searches:
        return self._search([[probe] for eye in self._shots for probe in self._probes(eye)])

    def two_eyes(self) -> Searches:
        """A left and a right image together, fused as in the station: the better score counts."""
        return self._search(
            [
                [left_probe, right_probe]
                for left, right in self._both_eyes
                for left_probe, right_probe in zip(self._probes(left), self._probes(right), strict=False)
            ]
        )

    def repeat_enrollments(self, retaken: bool) -> tuple[np.ndarray, np.ndarray]:
        """For every two visits of a person with both eyes: each eye's score (2×N), and who the person is.

        A visit is the nth left image with the nth right. With `retaken`, unreadable images are passed over,
        as an operator would take another; without, a visit enrolls whichever eyes are readable.
        """
        scores, people = [], []
        for eyes in self._both_eyes:
            lefts, rights = (
                [i for i in self._shots[eye] if self._readable[i] or not retaken] for eye in eyes
            )
            visits = [
                visit for visit in zip(lefts, rights, strict=False) if self._readable[list(visit)].any()
            ]
            for (left, right), (left_again, right_again) in combinations(visits, 2):
                scores.append(self._scores[[left, right], [left_again, right_again]])
                people.append(self._people[left])
        return np.reshape(scores, (-1, 2)).T, np.array(people, np.intp)

    def _probes(self, eye: tuple[str, Side]) -> list[tuple[int, int]]:
        """Each image to search for, with the image that it should find."""
        return [(shot, self._enrolled[eye]) for shot in self._shots[eye] if shot != self._enrolled[eye]]

    def _search(self, presentations: list[list[tuple[int, int]]]) -> Searches:
        gallery = np.array([shot for shot in self._enrolled.values() if self._readable[shot]], np.intp)
        owners = self._people[gallery]
        own, rival, rank = (np.empty(len(presentations)) for _ in range(3))
        for index, presented in enumerate(presentations):
            probes, mates = (list(shots) for shots in zip(*presented, strict=True))
            others = owners != self._people[probes[0]]
            rivals = np.fmax.reduce(self._scores[np.ix_(probes, gallery[others])])
            own[index] = np.fmax.reduce(self._scores[probes, mates])
            rival[index] = np.fmax.reduce(rivals, initial=np.nan)
            ahead = set(owners[others][rivals >= own[index]])
            rank[index] = np.inf if np.isnan(own[index]) else 1 + len(ahead)
        return Searches(len(gallery), own, rival, rank)
