from dataclasses import replace
from pathlib import Path

import pytest

from irisdesk.domain.decision import Outcome
from irisdesk.domain.errors import BadInputError
from irisdesk.formats.manifest import ManifestRow
from irisdesk.inspection.collection import Files, items_of
from irisdesk.inspection.findings import finding_of, survey
from irisdesk.inspection.pairs import judge_pair, with_same_eye
from irisdesk.inspection.ranking import EVERYTHING, Group, Ranking, Tag
from irisdesk.inspection.review import Review
from irisdesk.inspection.stages import stages_of
from irisdesk.inspection.suspicion import suspicion
from irisdesk.inspection.truth import Truth
from irisdesk.recognition.hough import HoughSettings
from irisdesk.synthetic.eye import Pose, draw_both_eyes, draw_eye

STRANGER, CLOSED, EMPTY = 6, 7, 8


@pytest.fixture
def ranking(files):
    ranking = Ranking()
    ranking.put(survey(files, files.items))
    ranking.put(list(with_same_eye(ranking.findings.values(), files.recognizer.calibration)))
    return ranking


def test_the_failures_rank_first_each_with_its_reason(ranking):
    assert set(ranking.order()[:3]) == {STRANGER, CLOSED, EMPTY}
    assert ranking.order(Tag(Group.REASON, "Misses its own eye")) == [STRANGER]
    assert ranking.order(Tag(Group.REASON, "Cannot be opened")) == [EMPTY]
    assert ranking.findings[EMPTY].reason == "The file is empty."
    counts = dict(ranking.counts())
    assert (counts[EVERYTHING], counts[Tag(Group.VERDICT, "Unreadable")]) == (9, 2)


def unlabelled(files, indices):
    files = Files.open([files.items[index].row.path for index in indices], files.recognizer)
    return list(with_same_eye(survey(files, files.items), files.recognizer.calibration))


def test_without_labels_an_image_that_matches_no_other_stands_out(files):
    found = unlabelled(files, range(7))
    assert [finding.same_eye.fails for finding in found] == [False] * 6 + [True]
    assert found[0].look_alikes == (1, 2, 3)
    assert min(found, key=lambda finding: finding.rank) is found[STRANGER]


@pytest.mark.parametrize("indices", [(0, 4, STRANGER), (0,), (EMPTY,)])
def test_matching_no_other_means_nothing_where_each_eye_appears_once(files, indices):
    assert unlabelled(files, indices) == []


def test_labels_give_the_errors(ranking):
    assert 0 < ranking.findings[0].mask_error < 0.02
    assert 0 < ranking.findings[0].circle_error < 0.1


def test_each_sign_raises_the_suspicion(recognizer):
    good = recognizer.analyze(draw_eye(1).image)
    usual = suspicion(good, 0.02)
    assert suspicion(good, 0.5) > usual
    for change in ({"confidence": 0.7}, {"residual": 0.05}):
        assert suspicion(replace(good, segmentation=replace(good.segmentation, **change)), 0.02) > usual
    assert suspicion(recognizer.analyze(draw_eye(1, pose=Pose(opening=0.45)).image), 0.02) > usual


def test_hough_is_asked_about_the_same_one_of_two_eyes(recognizer, files):
    for eye in recognizer.analyze_eyes(draw_both_eyes(1, 2)[0].image):
        assert not finding_of(Review(files, files.items[0], eye, None, eye)).hough_disagrees


def test_a_plain_folder_has_no_identities(labelled, recognizer):
    files = Files.open([labelled / "ann"], recognizer)
    assert [(item.name, item.iris_id) for item in files.items[:2]] == [("0.png", None), ("1.png", None)]


def test_a_bad_row_is_named_and_the_rest_open(labelled, recognizer, tmp_path):
    manifest = tmp_path / "list.csv"
    manifest.write_text(f"path,person,eye\n{labelled}/ann/0.png,a,left\n{labelled}/ann/1.png,a,middle\n")
    files = Files.open([manifest], recognizer)
    assert len(files.items) == 1
    assert files.skipped[0].startswith("Line 3")


def test_a_folder_without_images_says_so(tmp_path, recognizer):
    with pytest.raises(BadInputError, match="holds no images"):
        Files.open([tmp_path], recognizer)


def test_same_named_files_keep_apart():
    items = items_of([ManifestRow(Path("set", folder, "eye.png"), "") for folder in ("a", "ab")])
    assert [item.name for item in items] == ["a/eye.png", "ab/eye.png"]
    assert items[0].file_stem != items[1].file_stem


def test_a_label_of_the_wrong_size_is_reported(files):
    truth = Truth.of(files.items[0].row, draw_eye(1, size=(320, 240)).image)
    assert truth.mask is None
    assert "size" in truth.trouble


def test_a_failed_image_keeps_the_stages_that_finished(files):
    stages = stages_of(Review.open(files, files.items[CLOSED]), HoughSettings(), use_hough=True)
    assert not stages.analysis.readable
    assert stages.hough.filtered.pixels.any()
    assert set(stages.maps) == {"pupil", "iris", "visible"}


@pytest.mark.parametrize(
    ("other", "outcome"), [(1, Outcome.MATCH), (STRANGER, Outcome.NO_MATCH), (CLOSED, Outcome.UNREADABLE)]
)
def test_a_pair_gets_one_of_three_answers(files, other, outcome):
    first, second = (files.analyze(files.items[index]) for index in (0, other))
    assert judge_pair(first, second, files.recognizer.calibration).outcome is outcome
