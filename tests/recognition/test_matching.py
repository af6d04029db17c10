from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from irisdesk.domain.errors import ModelError
from irisdesk.domain.template import CELL_BITS, COLUMNS, ROWS, TEMPLATE_BYTES, Template, unpack_bits
from irisdesk.recognition import index
from irisdesk.recognition.matching import agreement, compare, score_by_rotation, score_matrix
from irisdesk.recognition.score import INNER_GAIN, INNER_ROWS, NOMINAL_BITS, WIDE_SHIFT

seeds = st.integers(0, 10_000)


def random_template(seed):
    rng = np.random.default_rng(seed)
    return Template.from_bits(
        rng.random((CELL_BITS, ROWS, COLUMNS)) < 0.5, rng.random((ROWS, COLUMNS)) < 0.8, "m"
    )


def turned(template, shift):
    return replace(template, code=np.roll(template.code, shift), mask=np.roll(template.mask, shift))


def plain_score(probe, reference, rows=slice(None)):
    both = unpack_bits(probe.mask & reference.mask)[:, rows]
    differing = (unpack_bits(probe.code ^ reference.code)[:, rows] & both).sum()
    return (both.sum() - 2 * differing) / np.sqrt(NOMINAL_BITS * both.sum())


def stored(templates):
    return np.frombuffer(b"".join(t.to_bytes() for t in templates), np.uint8).reshape(-1, TEMPLATE_BYTES)


@given(seeds)
def test_a_template_survives_storage(seed):
    template = random_template(seed)
    again = Template.from_bytes(template.to_bytes(), "m")
    assert len(template.to_bytes()) == TEMPLATE_BYTES <= 2048
    assert np.array_equal(again.mask, template.mask)
    assert np.array_equal(again.code & again.mask, template.code & template.mask)


@given(seeds, seeds)
def test_the_kernel_gives_the_documented_score(first, second):
    probe, reference = random_template(first), random_template(second)
    best = max(
        (turned(probe, s) for s in range(-WIDE_SHIFT, WIDE_SHIFT + 1)),
        key=lambda t: plain_score(t, reference),
    )
    whole, inner = plain_score(best, reference), plain_score(best, reference, slice(INNER_ROWS))
    expected = min(whole, INNER_GAIN * inner)
    assert compare(probe, reference).score == pytest.approx(expected, abs=1e-6)
    assert compare(reference, probe).score == pytest.approx(expected, abs=1e-6)


@given(seeds, st.integers(-WIDE_SHIFT, WIDE_SHIFT))
def test_a_turned_eye_is_found_at_its_turn(seed, shift):
    probe = random_template(seed)
    reference = turned(probe, shift)
    assert compare(probe, reference).shift == shift
    assert max(score_by_rotation(probe, reference), key=lambda c: c.score).shift == shift
    assert np.nanmin(agreement(probe, reference, shift)) == 1


def test_sharing_only_the_outer_iris_is_no_match():
    first, second = random_template(1), random_template(2)
    inner = np.uint64((1 << 8 * INNER_ROWS) - 1)
    lensed = replace(first, code=(first.code & ~inner) | (second.code & inner))
    assert compare(first, lensed).score < 0.1 < plain_score(first, lensed)


def test_nothing_in_common_scores_zero():
    blank = replace(random_template(1), mask=np.zeros(COLUMNS, np.uint64))
    assert compare(blank, blank).score == 0


def test_a_missing_template_gives_nan():
    scores = score_matrix([random_template(1), None], [None, random_template(1)])
    assert np.isnan(scores).tolist() == [[True, False], [True, True]]


def test_templates_of_different_models_are_never_compared():
    ours, theirs = random_template(1), replace(random_template(1), model="other")
    for attempt in (
        compare,
        lambda a, b: score_matrix([a], [b]),
        lambda a, b: index.TemplateIndex(a.model).search(b),
    ):
        with pytest.raises(ModelError):
            attempt(ours, theirs)


def test_the_two_stage_search_finds_what_the_full_scan_finds(monkeypatch):
    monkeypatch.setattr(index, "BLOCK_ROWS", 6000)
    crowd = np.random.default_rng(0).integers(256, size=(13_000, TEMPLATE_BYTES), dtype=np.uint8)
    wanted = {key: random_template(key) for key in (5, 7000, 12_999)}
    crowd[list(wanted)] = stored(wanted.values())
    gallery = index.TemplateIndex("m")
    gallery.add(np.arange(len(crowd)), crowd)
    for key, template in wanted.items():
        probe = turned(template, -3)
        assert gallery.search(probe)[0] == gallery.search(probe, full=True)[0]
        assert (gallery.search(probe)[0].key, gallery.search(probe)[0].shift) == (key, 3)


def test_a_removed_template_is_never_found():
    gallery = index.TemplateIndex("m")
    gallery.add(np.array([1, 2]), stored([random_template(1), random_template(2)]))
    gallery.remove(np.array([1, 99]))
    assert len(gallery) == 1
    assert [hit.key for hit in gallery.search(random_template(1))] == [2]
