"""Galleries of any size from real codes, stored through the real gallery code.

Random bits would hide the tail of strangers' scores. So each code is a real one, mirrored or not and turned
by quarters; once those run out, it is put together from sectors of several.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.bench import PASSWORD, USER, VGA_SET, Bench
from irisdesk.domain.analysis import Analysis
from irisdesk.domain.eye import EyeImage, Light, Patch
from irisdesk.domain.oversight import Action
from irisdesk.domain.people import Capture, Consent, Eye, Person, now
from irisdesk.domain.template import CODE_BYTES, COLUMNS, ROWS
from irisdesk.formats.manifest import read_manifest
from irisdesk.gallery import audit, captures, people
from irisdesk.gallery.pictures import Picture
from irisdesk.gallery.store import stamp
from irisdesk.recognition.batch import map_ordered
from irisdesk.station import opening
from irisdesk.station.station import Station

DONOR_SETS = (VGA_SET, "iitd")
"""Not casia-interval or mmu2: some of their people are also in casia-lamp and mmu1, mirrored."""
_CODES_AT_ONCE, _PEOPLE_AT_ONCE, _PICTURES = 8192, 500, 50
_NAMES = ("Amara", "Chen", "Diego", "Fatima", "Ivan", "Leila", "Okafor", "Priya", "Sato", "Zoë")

Member = tuple[str, Sequence[tuple[Eye, Picture, bytes]]]
"""An ID, and each eye's picture and stored template."""


class Crowd:
    """Its donors come from the train splits, so the people of the probe sets are strangers to it."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        rows = []
        for name in DONOR_SETS:
            everyone = read_manifest(bench.data / name, "train")
            rows += everyone[:: max(1, len(everyone) * len(DONOR_SETS) // bench.images)]
        donors = [each for each in bench.analyze(rows) if each.readable]
        mirrored = map_ordered(lambda each: bench.recognizer.encode(each.strip.mirrored()), donors)
        stored = np.array(
            [np.frombuffer(each.to_bytes(), np.uint8) for each in (*(d.template for d in donors), *mirrored)]
        )
        # A stored template is a byte for each cell, then a byte of mask for each column.
        columns = np.dstack([stored[:, :CODE_BYTES].reshape(-1, COLUMNS, ROWS), stored[:, CODE_BYTES:]])
        self._pool = np.concatenate([np.roll(columns, turn * COLUMNS // 4, axis=1) for turn in range(4)])
        vga = [each for each in donors if each.image.pixels.shape == (480, 640)]
        self.full_pictures = [Picture.pack(each.image, each.segmentation) for each in vga[:_PICTURES]]
        self.token_pictures = [_token(donors[0])]

    def codes(self, count: int, sectors: int = 2, seed: int = 0) -> Iterator[np.ndarray]:
        """Batches of stored templates. Two sectors keep the tail real; with eight, no two codes match."""
        chance = np.random.default_rng(seed)
        whole = chance.permutation(len(self._pool)) if sectors == 2 else np.empty(0, int)
        for start in range(0, count, _CODES_AT_ONCE):
            size = min(_CODES_AT_ONCE, count - start)
            donors = chance.integers(len(self._pool), size=(size, sectors))
            unmixed = whole[start : start + size]
            donors[: len(unmixed)] = unmixed[:, None]
            places = (np.arange(COLUMNS) + chance.integers(COLUMNS, size=(size, 1))) % COLUMNS
            mixed = self._pool[np.take_along_axis(donors, places * sectors // COLUMNS, 1), np.arange(COLUMNS)]
            yield np.hstack([mixed[..., :ROWS].reshape(size, -1), mixed[..., ROWS]])

    def gallery(
        self, name: str, count: int, pictures: Sequence[Picture], sectors: int = 2, seed: int = 0
    ) -> Path:
        """A new gallery of this many people with two eyes each."""
        folder = self._bench.work / name
        Station.create(folder, USER, PASSWORD, name)[0].close()
        codes = (code.tobytes() for batch in self.codes(2 * count, sectors, seed) for code in batch)
        shown = itertools.cycle(pictures)
        members = (
            (f"{seed}-{number:07}", [(eye, next(shown), next(codes)) for eye in (Eye.LEFT, Eye.RIGHT)])
            for number in range(count)
        )
        add_members(folder, self._bench.recognizer.model_id, members)
        return folder


def add_members(folder: Path, model: str, members: Iterable[Member]) -> None:
    """As enrolling stores them, but many at a time and without the duplicate search."""
    store, _ = opening.sign_in(folder, USER, PASSWORD)
    numbered, consent = enumerate(members), Consent("Made up for a benchmark.")
    while batch := list(itertools.islice(numbered, _PEOPLE_AT_ONCE)):
        details, new, lines, time = [], [], [], now()
        for number, (id, eyes) in batch:
            person = Person(store.new_uuid(), id, f"{_NAMES[number % 10]} {_NAMES[number // 10 % 10]}", time)
            details.append(people.Details.new(person, consent))
            lines.append(
                audit.Line(
                    store.new_uuid(), stamp(time), USER, folder.name, Action.ENROLLED.value, person.uuid, ""
                )
            )
            for eye, picture, code in eyes:
                capture = Capture(store.new_uuid(), person.uuid, eye, Light.INFRARED, 80.0, time)
                new.append(captures.NewCapture(capture, picture, code))
        with store.write() as db:
            people.save(db, details)
            captures.add(db, model, new)
            audit.add(db, lines)
    store.close()


def _token(analysis: Analysis) -> Picture:
    dot = np.zeros((1, 1), np.uint8)
    return Picture.pack(EyeImage(dot), replace(analysis.segmentation, mask=Patch(dot), clutter=Patch(dot)))
