"""Sort one person's samples into eyes, by matching them with each other."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from irisdesk.domain.enrollment import Sample
from irisdesk.domain.eye import Side
from irisdesk.domain.people import Eye
from irisdesk.recognition.matching import score_matrix

SAMPLES_KEPT = 3


@dataclass(frozen=True)
class Grouping:
    eyes: dict[Eye, list[Sample]]
    """The best few samples of each eye, best first."""
    left_out: list[str]
    """A sentence for each sample that could not be used."""
    refusal: str | None = None


def group_into_eyes(samples: Sequence[Sample], threshold: float) -> Grouping:
    left_out = [
        _left_out(each, each.analysis.quality.reason) for each in samples if not each.analysis.readable
    ]
    readable = [each for each in samples if each.analysis.readable]
    readable.sort(key=lambda each: -each.analysis.quality.score)
    grouped = list(zip(readable, _linked_groups(readable, threshold), strict=True))

    group_of: dict[Eye, int] = {}
    for eye in (Eye.LEFT, Eye.RIGHT):
        votes = Counter(group for sample, group in grouped if sample.side is eye.side).most_common(2)
        if len(votes) == 2 and votes[0][1] == votes[1][1]:
            return Grouping({}, left_out, f"The images of the {eye} eye do not match each other.")
        if votes:
            group_of[eye] = votes[0][0]
    if len(set(group_of.values())) < len(group_of):
        return Grouping({}, left_out, "The same eye was given as both the left and the right.")
    sideless = dict.fromkeys(g for s, g in grouped if s.side is Side.UNKNOWN and g not in group_of.values())
    if len(group_of) + len(sideless) > 2:
        return Grouping({}, left_out, "The images show more than two different eyes.")
    group_of |= zip((Eye.FIRST, Eye.SECOND), sideless, strict=False)

    eyes = {
        eye: [s for s, group in grouped if group == chosen and s.side in (eye.side, Side.UNKNOWN)]
        for eye, chosen in group_of.items()
    }
    strays = [sample for sample in readable if not any(sample in kept for kept in eyes.values())]
    left_out += [_left_out(s, f"It does not match the other images of the {s.side} eye.") for s in strays]
    return Grouping({eye: kept[:SAMPLES_KEPT] for eye, kept in eyes.items()}, left_out)


def _linked_groups(samples: Sequence[Sample], threshold: float) -> list[int]:
    """A number for each sample, shared by those of one eye.

    Groups join along the strongest matches first, and only where half of the smaller one matches the other:
    among many shots of one sitting, a left and a right eye can share a weak match by chance.
    """
    templates = [sample.analysis.template for sample in samples]
    scores = score_matrix(templates, templates)
    linked = np.maximum(scores, scores.T) >= threshold
    groups = np.arange(len(samples))
    for pair in sorted(np.argwhere(np.triu(linked, 1)), key=lambda pair: -scores[*pair]):
        if groups[pair[0]] != groups[pair[1]]:
            smaller, larger = sorted((groups == groups[member] for member in pair), key=np.sum)
            if linked[smaller][:, larger].any(axis=1).mean() >= 0.5:
                groups[smaller] = groups[larger][0]
    return groups.tolist()


def _left_out(sample: Sample, why: str | None) -> str:
    return f"{sample.source or 'An image'} was left out: {why}"
