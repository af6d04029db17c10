import cv2
import pytest

from irisdesk.domain.quality import Problem
from irisdesk.formats.images import from_array
from irisdesk.recognition.matching import score_matrix
from irisdesk.station.kiosk.auto_capture import AutoCapture
from irisdesk.station.kiosk.guidance import Guide, Instruction, instruction_for
from irisdesk.station.kiosk.presentation import Departure
from irisdesk.station.thresholds import verify_threshold


def first_shot(frames, step=0.125):
    capture = AutoCapture()
    for index, frame in enumerate(frames):
        if shot := capture.feed([frame], index * step):
            return index * step, shot
    return None


def test_it_takes_the_best_of_a_run_but_never_its_first_frame(eye):
    _, shot = first_shot([eye(score=score) for score in (99, 70, 90, 80, 75, 95)])
    assert (shot.eyes[0].quality.score, shot.timed_out) == (90, False)


def test_a_blink_a_glance_or_coming_closer_breaks_the_run(eye):
    for spoiler in (eye(problem=Problem.CLOSED), eye(gaze=24), eye(radius=110)):
        assert first_shot(([eye()] * 3 + [spoiler]) * 10) is None


def test_fifteen_seconds_without_a_good_frame_offer_the_best(eye):
    poor, better = eye(score=30, problem=Problem.GLARE), eye(score=50, problem=Problem.GLARE)
    seconds, shot = first_shot([poor, better, eye(problem=Problem.CLOSED)] + [poor] * 200)
    assert (seconds, shot.eyes, shot.timed_out) == (15, [better], True)


def test_neither_an_empty_scene_nor_a_lost_camera_uses_up_the_attempt(eye):
    assert first_shot([eye(problem=Problem.NO_EYE)] * 400) is None
    capture, poor = AutoCapture(), [eye(problem=Problem.GLARE)]
    assert capture.feed(poor, 0) is None and capture.feed(poor, 60) is None


def test_the_frame_of_someone_who_left_is_never_offered_for_the_next_person(eye):
    first, second = eye(1, 70, Problem.GLARE), eye(2, 30, Problem.GLARE)
    _, shot = first_shot([first] * 8 + [eye(problem=Problem.NO_EYE)] * 16 + [second] * 200)
    assert shot.eyes == [second]


def test_a_slow_camera_still_gets_a_capture(eye):
    assert first_shot([eye()] * 8, step=1.5)


@pytest.mark.parametrize("problem", Problem)
def test_every_problem_has_an_instruction_even_beside_a_good_eye(eye, problem):
    assert instruction_for([eye(), eye(score=10, problem=problem)]) is not Instruction.STAY


def test_a_blink_does_not_change_the_instruction(eye):
    guide = Guide()
    problems = [Problem.TOO_SMALL] * 5 + [Problem.CLOSED] * 2 + [Problem.TOO_SMALL] + [Problem.GLARE] * 8
    said = [guide.follow([eye(problem=problem)], index / 10) for index, problem in enumerate(problems)]
    assert list(dict.fromkeys(said)) == [Instruction.COME_CLOSER, Instruction.TAKE_OFF_GLASSES]


def test_a_blink_is_no_departure(eye):
    departure = Departure()
    problems = [None, Problem.CLOSED, Problem.NO_EYE, Problem.GLARE] + [Problem.NO_EYE] * 4
    gone = [departure.feed([eye(problem=problem)], index / 2) for index, problem in enumerate(problems)]
    assert gone == [False] * 7 + [True]


def test_the_captures_from_a_real_video_are_open_frontal_and_match_each_other(data, recognizer):
    video, capture, shots = cv2.VideoCapture(str(data / "samples" / "eye-video.mp4")), AutoCapture(), []
    for index in range(int(video.get(cv2.CAP_PROP_FRAME_COUNT))):
        frame = video.read()[1]
        if index % 4 == 0 and (shot := capture.feed(recognizer.analyze_eyes(from_array(frame)), index / 25)):
            shots += [] if shot.timed_out else [(index / 25, shot.eyes[0])]
            capture = AutoCapture()
    assert len(shots) >= 5
    # From 7 to 25 seconds the eye looks away.
    assert not [seconds for seconds, _ in shots if 7 < seconds < 25]
    assert (
        min(measure.value for _, eye in shots for measure in eye.quality.measures if measure.key == "opening")
        > 65
    )
    templates = [eye.template for _, eye in shots]
    assert score_matrix(templates, templates).min() >= verify_threshold(recognizer.calibration)
