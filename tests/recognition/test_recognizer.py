import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest
import skimage.data

from irisdesk.domain.bundled import MODELS
from irisdesk.domain.errors import BadInputError, ModelError
from irisdesk.domain.eye import EyeImage, Light, Patch, Side
from irisdesk.domain.geometry import Boundaries
from irisdesk.domain.quality import Level, Problem
from irisdesk.formats.images import read_image
from irisdesk.formats.manifest import read_manifest
from irisdesk.recognition.batch import map_ordered
from irisdesk.recognition.matching import compare
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.synthetic.eye import draw_both_eyes, draw_eye, good_pose


def posed(identity=1, shot=1, **changes):
    return draw_eye(identity, shot, replace(good_pose(shot), **changes))


def matches(recognizer, first, second):
    templates = [recognizer.analyze(image).template for image in (first, second)]
    return compare(*templates).score >= recognizer.calibration.threshold(1e-6)


@pytest.mark.parametrize("changes", [{}, {"radius": 55}, {"dilation": 0.62}, {"gaze_x": 25}, {"x": 150}])
def test_the_boundaries_are_found(recognizer, changes):
    eye = posed(**changes)
    found = recognizer.analyze(eye.image).segmentation
    angles = np.linspace(0, 6.28, 24)
    for ours, truth in ((found.pupil, eye.boundaries.pupil), (found.iris, eye.boundaries.iris)):
        assert np.abs(ours.points(angles) - truth.points(angles)).max() < 0.08 * eye.boundaries.iris.r
    assert np.mean(found.full_mask(eye.mask.shape) != eye.mask) < 0.01


@pytest.mark.parametrize("options", [{}, {"encoder": "iriscode"}, {"segmenter": "hough"}])
def test_an_eye_matches_itself_and_no_stranger(options):
    recognizer = Recognizer(**options)
    assert matches(recognizer, draw_eye(1, 1).image, draw_eye(1, 2).image)
    assert not matches(recognizer, draw_eye(1, 1).image, draw_eye(2, 1).image)


@pytest.mark.parametrize("changes", [{"roll": 35}, {"roll": -35}, {"gaze_x": 30}, {"dilation": 0.6}])
def test_a_hard_pose_still_matches(recognizer, changes):
    assert matches(recognizer, posed(roll=0).image, posed(shot=2, **changes).image)


def test_a_mirrored_picture_matches_only_the_mirrored_strip(recognizer):
    image = draw_eye(3).image
    flipped = EyeImage(np.ascontiguousarray(image.pixels[:, ::-1]))
    assert not matches(recognizer, image, flipped)
    mirrored = recognizer.encode(recognizer.analyze(flipped).strip.mirrored())
    assert compare(mirrored, recognizer.analyze(image).template).score > recognizer.calibration.threshold(
        1e-10
    )


@pytest.mark.parametrize("scale", [0.5, 7])
def test_size_does_not_matter(recognizer, scale):
    image = draw_eye(4).image
    assert matches(recognizer, image, EyeImage(cv2.resize(image.pixels, None, fx=scale, fy=scale)))


def test_a_small_eye_is_found_in_a_large_photo(recognizer):
    eye = draw_eye(4).image
    photo = cv2.copyMakeBorder(eye.pixels, 900, 2620, 1700, 660, cv2.BORDER_CONSTANT, value=150)
    assert matches(recognizer, eye, EyeImage(photo))


def test_a_near_shut_eye_does_not_end_the_search_for_a_far_open_one(recognizer):
    eye = draw_eye(4).image
    photo = cv2.copyMakeBorder(eye.pixels, 300, 3220, 1700, 660, cv2.BORDER_CONSTANT, value=150)
    photo[2000:3920, :2560] = cv2.resize(posed(opening=0).image.pixels, None, fx=4, fy=4)
    assert matches(recognizer, eye, EyeImage(photo))


@pytest.mark.parametrize(
    ("changes", "problem"),
    [({"opening": 0}, Problem.CLOSED), ({"radius": 20}, Problem.TOO_SMALL), ({"blur": 9}, Problem.BLURRED)],
)
def test_an_unreadable_eye_names_its_cause(recognizer, changes, problem):
    analysis = recognizer.analyze(posed(**changes).image)
    assert (analysis.quality.level, analysis.quality.problem) == (Level.UNREADABLE, problem)
    assert analysis.segmentation is not None


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"opening": 0.55}, Problem.OCCLUDED),
        ({"gaze_x": 35}, Problem.LOOKING_AWAY),
        ({"blur": 3.5}, Problem.BLURRED),
    ],
)
def test_a_poor_eye_is_usable_with_a_warning(recognizer, changes, problem):
    quality = recognizer.analyze(posed(**changes).image).quality
    assert (quality.level, quality.problem) == (Level.USABLE, problem)
    assert not quality.cause.ok
    assert quality.score < recognizer.analyze(posed().image).quality.score


@pytest.mark.parametrize(("radius", "gain", "readable"), [(80, 1, True), (80, 0.4, False), (44, 1, False)])
def test_visible_light_needs_a_bright_iris_or_a_large_one(recognizer, radius, gain, readable):
    pixels = cv2.convertScaleAbs(posed(radius=radius).image.pixels, alpha=gain)
    assert recognizer.analyze(EyeImage(pixels)).readable
    assert recognizer.analyze(EyeImage(pixels, Light.VISIBLE)).readable == readable


def test_colour_pictures_from_a_distance_are_unreadable_and_close_ups_are_not(recognizer, data):
    distant, close = (
        np.mean(
            [
                recognizer.analyze(read_image(row.path)).readable
                for row in read_manifest(data / name, "train")[::3]
            ]
        )
        for name in ("ubiris-v2", "ubiris-v1")
    )
    assert distant < 0.1 and close > 0.9


@pytest.mark.parametrize("shape", [(480, 640), (1, 1), (3, 5000), (5000, 3)])
def test_a_picture_without_an_eye_says_so(recognizer, shape):
    noise = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
    for pixels in (noise, 0 * noise, 0 * noise + 255):
        assert recognizer.analyze(EyeImage(pixels)).quality.problem is Problem.NO_EYE


def test_a_textured_disc_without_a_pupil_is_unreadable(recognizer):
    eye = posed()
    found = recognizer.analyze(eye.image).segmentation
    y, x = np.ogrid[:480, :640]
    pupil = found.pupil
    reach = np.hypot(x - pupil.x, y - pupil.y) / pupil.r
    grey = np.median(eye.image.pixels[(reach > 1.1) & (reach < 1.6)])
    button = EyeImage(np.where(reach < 0.9, np.uint8(grey), eye.image.pixels))
    quality = recognizer.reanalyze(button, found.boundaries, found.mask).quality
    assert (quality.level, quality.cause.key) == (Level.UNREADABLE, "iris_pupil_contrast")


def test_two_eyes_get_the_persons_own_sides(recognizer):
    left, _ = draw_both_eyes(1, 2)
    by_side = {analysis.side: analysis for analysis in recognizer.analyze_eyes(left.image)}
    assert by_side[Side.LEFT].segmentation.iris.x == pytest.approx(left.boundaries.iris.x, abs=5)
    assert by_side[Side.RIGHT].readable


def test_a_real_frame_with_two_eyes_yields_both(recognizer, data):
    eyes = recognizer.analyze_eyes(read_image(data / "samples" / "two-eye-frame.jpg"))
    assert [eye.side for eye in sorted(eyes, key=lambda eye: eye.segmentation.iris.x)] == [
        Side.RIGHT,
        Side.LEFT,
    ]


def test_the_eyes_of_two_people_are_refused(recognizer):
    crowd = EyeImage(np.vstack([draw_eye(1).image.pixels, draw_eye(2).image.pixels]))
    assert [eye.quality.problem for eye in recognizer.analyze_eyes(crowd)] == [Problem.SEVERAL_PEOPLE]


def test_drawn_boundaries_are_followed_and_checked(recognizer):
    eye = draw_eye(1)
    drawn = recognizer.reanalyze(eye.image, eye.boundaries)
    assert drawn.readable and drawn.segmentation.boundaries == eye.boundaries
    swapped = Boundaries(eye.boundaries.iris, eye.boundaries.pupil)
    assert recognizer.reanalyze(eye.image, swapped).quality.problem is Problem.BAD_BOUNDARIES
    outside = Boundaries(*(e.moved(5000, 0) for e in (eye.boundaries.pupil, eye.boundaries.iris)))
    assert not recognizer.reanalyze(eye.image, outside).readable


def test_a_mask_painted_past_the_outlines_still_hides_glare(recognizer):
    eye = posed(opening=1.3)
    pixels, iris = eye.image.pixels.copy(), eye.boundaries.iris
    cv2.circle(pixels, (round(iris.x + 0.7 * iris.r), round(iris.y)), 10, 200, -1)
    painted = Patch(np.full_like(pixels, 255))
    strip = recognizer.reanalyze(EyeImage(pixels), eye.boundaries, painted).strip
    assert not strip.mask[32, 0] and strip.mask[32, 256]


def test_threads_give_the_same_templates(recognizer):
    images = [draw_eye(identity).image for identity in range(6)]
    together = [analysis.template.to_bytes() for analysis in map_ordered(recognizer.analyze, images)]
    assert together == [recognizer.analyze(image).template.to_bytes() for image in images]


@pytest.mark.parametrize("name", ["segmenter.onnx", "encoder.onnx", "calibration.json"])
@pytest.mark.parametrize("content", [b"", b"{}", b"not a model"])
def test_a_damaged_model_folder_names_the_file(tmp_path, name, content):
    shutil.copytree(MODELS, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ModelError, match=name):
        Recognizer(tmp_path)


def test_an_unknown_encoder_lists_the_known_ones():
    with pytest.raises(BadInputError, match="iriscode"):
        Recognizer(encoder="gabor")


def test_hough_circles_round_something_else_are_no_eye():
    analysis = Recognizer(segmenter="hough").analyze(EyeImage(skimage.data.coins()))
    assert analysis.segmentation
    assert analysis.quality.problem is Problem.NO_EYE
