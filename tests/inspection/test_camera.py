from dataclasses import replace

import pytest

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import Side
from irisdesk.formats.manifest import read_manifest
from irisdesk.inspection.camera import CameraTrial, Fitness, judge_camera
from irisdesk.synthetic.eye import draw_eye, good_pose


@pytest.fixture
def judge(recognizer, tmp_path):
    def judge(rate=30, identities=(1,) * 5, people="aaaaa", **faults):
        trial = CameraTrial(tmp_path)
        for shot, (identity, person) in enumerate(zip(identities, people, strict=True)):
            eye = draw_eye(identity, shot, replace(good_pose(shot), **faults))
            trial.add(recognizer.analyze(eye.image), person, Side.LEFT)
        return judge_camera(trial.shots, rate, recognizer.calibration)

    return judge


def test_a_good_camera_is_fit(judge):
    assert judge().verdict is Fitness.FIT


@pytest.mark.parametrize(
    ("fault", "verdict", "advice"),
    [
        ({"rate": 8}, Fitness.MARGINAL, "slowly"),
        ({"radius": 70}, Fitness.MARGINAL, "small"),
        ({"radius": 35}, Fitness.UNFIT, "small"),
        ({"blur": 6, "noise": 0}, Fitness.UNFIT, "blurred"),
        ({"identities": range(5)}, Fitness.UNFIT, "do not match"),
    ],
)
def test_the_worst_check_decides(judge, fault, verdict, advice):
    report = judge(**fault)
    assert report.verdict is verdict
    assert advice in report.advice


def test_a_camera_that_shows_no_eye_is_unfit(judge):
    assert judge(x=-900).verdict is Fitness.UNFIT


def test_there_is_no_verdict_without_enough_evidence(judge):
    assert judge(identities=(1, 1), people="aa").verdict is None
    assert judge(identities=range(5), people="abcde").verdict is None


def test_captures_are_saved_with_their_labels(recognizer, tmp_path):
    trial, analysis = CameraTrial(tmp_path), recognizer.analyze(draw_eye(1).image)
    trial.add(analysis, "Zoë / 7", Side.RIGHT)
    with pytest.raises(BadInputError, match="whose eye"):
        trial.add(analysis, " ", Side.LEFT)
    (row,) = read_manifest(trial.folder / "manifest.csv")
    assert (row.person, row.eye, row.path.is_file()) == ("Zoë / 7", Side.RIGHT, True)
    assert CameraTrial(tmp_path).folder != trial.folder
