import threading
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QLineEdit

from irisdesk.domain.errors import StorageError
from irisdesk.domain.eye import Side
from irisdesk.domain.oversight import Action, AuditFilter, ReviewKind, Role
from irisdesk.domain.people import Eye
from irisdesk.formats.images import encode_png
from irisdesk.formats.manifest import read_manifest
from irisdesk.synthetic.eye import draw_both_eyes
from irisdesk.ui.kiosk.stepper import Stepper


def detail(station, id):
    return station.people.detail(station.people.get(id))


def test_from_opening_a_file_through_enrolling_to_identifying(user, station):
    page = user.begin("002", "Ben")
    for identity in (3, 4):
        user.sees(page.capture)
        user.press("Ctrl+O")
        user.dialog.findChild(QLineEdit, "fileNameEdit").setText(str(user.picture(identity)))
        user.dialog.accept()
        user.sees(page.confirm)
        assert page.confirm.editor.canvas.boundaries.nested
        assert page.confirm.strip.strip.pixels.shape == (64, 512)
        user.press("Return")
    user.sees(page.review)
    user.press("Return")
    user.sees(page.done)
    user.until(lambda: user.desk.bar.count.text() == "2 people enrolled")

    user.press("F3")
    identify = user.desk.pages["identify"]
    user.drop(identify, user.picture(4, shot=2))
    user.press("Return")
    user.sees(identify.answer)
    assert identify.answer.banner.title.text() == "Match: Ben (002)"
    user.until(lambda: identify.answer.evidence.strips.agreement.pictures)


def test_two_eyes_from_a_video_take_six_key_presses(user, station):
    user.desk.feed.choose(user.film(3, 4))
    page = user.begin("002", "Ben")
    for side in (Side.LEFT, Side.RIGHT):
        user.until(lambda side=side: page.confirm.isVisible() and page.session.side is side)
        user.press("Return")
    user.sees(page.review)
    user.press("Return")
    user.sees(page.done)
    user.press("Return")

    assert user.presses == 6
    assert page.consent.isVisible()
    saved = detail(station, "002")
    assert {(each.side, each.camera) for each in saved.captures} == {
        (Side.LEFT, "camera.avi"),
        (Side.RIGHT, "camera.avi"),
    }
    assert saved.consent.text == station.settings().consent_text
    texts, pictures = user.traces(page)
    assert "Ben" not in texts and "002" not in texts and pictures == 0


def test_one_frame_with_both_eyes_gives_each_its_side(user, station, recognizer):
    path = user.folder / "both.png"
    path.write_bytes(encode_png(draw_both_eyes(3, 4)[0].image.pixels))
    page = user.begin("002")
    user.drop(page, path)
    for _ in range(3):
        user.press("Return")
        user.settle()
    for identity, side in ((3, Side.LEFT), (4, Side.RIGHT)):
        assert station.files.identify(user.picture(identity)).match.capture.side is side


def test_an_id_in_use_is_refused_before_capture_and_one_can_be_generated(user, station):
    page = user.desk.enroll
    user.press("Return")
    user.type("001")
    user.press("Return")
    user.settle()
    assert "in use" in page.details.problem.title.text()
    user.press("Ctrl+G")
    user.settle()
    user.press("Return")
    user.sees(page.capture)
    assert page.session.id.startswith(station.settings().id_prefix)


def test_a_card_scanned_too_early_is_not_taken_for_consent(user, monkeypatch):
    monkeypatch.setattr("irisdesk.ui.kiosk.forms._SCAN_SECONDS", 60)
    user.type("A17")
    user.press("Return")
    assert user.desk.enroll.session.consent is None
    user.begin("A17")


def test_one_real_person_in_two_folders_is_stopped(user, data):
    rows = read_manifest(data / "iitd" / "manifest.csv")
    for folder in ("140", "144"):
        page = user.begin(folder)
        for side in (Side.LEFT, Side.RIGHT):
            user.drop(
                page, next(row.path for row in rows if row.path.parent.name == folder and row.eye is side)
            )
            user.press("Return")
        user.sees(page.review)
        user.press("Return")
        user.settle()
        user.press("Return")
    assert page.duplicate.banner.title.text() == "Already enrolled as 140"


def test_the_same_eye_twice_and_a_sample_that_disagrees_are_caught(user):
    page = user.begin("002")
    user.give(page, 3)
    user.drop(page, user.picture(3, shot=2))
    assert "same eye twice" in page.capture.notice.title.text()
    user.give(page, 4)
    page.review.cards[Side.LEFT].add.click()
    user.drop(page, user.picture(5))
    assert "not the first sample's eye" in page.capture.notice.title.text()
    user.drop(page, user.picture(3, shot=2))
    user.press("Return")
    user.sees(page.review)
    assert len(page.session.samples) == 3


def test_an_eye_that_looks_like_the_other_side_gets_a_warning_but_may_be_kept(user):
    page = user.begin("002")
    user.drop(page, user.picture(3, side=Side.LEFT))
    assert page.confirm.isVisible() and not page.confirm.doubt.isVisible()
    user.press("R")
    user.drop(page, user.picture(3, side=Side.RIGHT))
    assert page.confirm.doubt.title.text() == "This looks like their right eye"
    user.press("Return")
    user.sees(page.capture)
    assert page.session.eyes[Side.LEFT].samples


def test_an_exception_and_a_flagged_capture_reach_the_review_queue(user, station):
    page = user.begin("002")
    user.drop(page, user.picture(3, opening=0.55))
    assert page.confirm.accept.accessibleName() == "Keep and flag for review"
    user.press("Return")
    user.sees(page.capture)
    user.press("X", "Down", "Return")
    user.sees(page.review)
    user.press("Return")
    user.sees(page.done)
    assert detail(station, "002").exceptions == {Side.RIGHT: "The eye is injured, bandaged or diseased"}
    assert {review.kind for review in station.reviews.open()} == {ReviewKind.FLAGGED, ReviewKind.EXCEPTION}


def test_bad_pictures_get_their_own_message_and_cannot_be_accepted(user):
    page = user.begin("002")
    (user.folder / "empty.png").touch()
    user.drop(page, user.folder / "empty.png")
    assert page.capture.notice.detail.text() == "The file is empty."
    user.drop(page, user.picture(3, opening=0))
    user.press("Return")
    user.settle()
    assert page.confirm.isVisible() and page.confirm.verdict.title.text() == "Could not read"
    user.press("R")
    user.sees(page.capture)
    assert not page.session.samples


def test_circles_moved_by_key_are_the_ones_saved_even_if_enter_follows_at_once(user):
    page = user.begin("002")
    user.drop(page, user.picture(3))
    found = page.confirm.analysis.segmentation.iris
    user.press("Right", "Right", "Return")
    user.sees(page.capture)
    assert page.session.samples[0].analysis.segmentation.iris.x == pytest.approx(
        found.x + found.r / 50, abs=0.1
    )


def stopped_as_duplicate(user):
    page = user.begin("002", "Anna")
    user.give(page, 2, 1)
    user.press("Return")
    user.sees(page.duplicate)
    user.settle()
    return page


def test_a_duplicate_is_shown_side_by_side_and_enter_does_not_pass_it(user, station):
    page = stopped_as_duplicate(user)
    assert page.duplicate.banner.title.text() == "Already enrolled as <b>Ana</b> Silva (001)"
    assert page.duplicate.evidence.probe.image and page.duplicate.evidence.stored.image
    user.press("Return", "Return", "Space")
    user.settle()
    assert page.duplicate.isVisible() and not user.dialog
    user.press("S")
    user.sees(page.done)
    user.press("Return")
    assert station.people.count() == 1
    assert station.audit.page(AuditFilter(action=Action.SAME_PERSON))
    texts, pictures = user.traces(page)
    assert "Ana" not in texts and "Anna" not in texts and pictures == 0


def test_a_weak_eye_of_a_duplicate_is_explained(user):
    screen = stopped_as_duplicate(user).duplicate
    assert "both eyes together" not in screen.banner.accessibleName()
    screen.set([replace(match, weak=True) for match in screen.matches])
    user.settle()
    assert "both eyes together" in screen.banner.accessibleName()


def test_a_held_duplicate_frees_the_kiosk(user, station):
    page = stopped_as_duplicate(user)
    user.press("H")
    user.sees(page.done)
    assert station.people.count() == 1
    assert [review.kind for review in station.reviews.open()] == [ReviewKind.HELD]


def test_only_a_supervisor_overrules_and_then_neither_id_is_named(station, visitor):
    station.accounts.add("olu", visitor.password, Role.OPERATOR)
    user = visitor
    user.window.enter(station.as_user("olu", user.password))
    user.settle()
    assert "supervise" not in user.desk.tabs
    page = stopped_as_duplicate(user)
    for name, people in (("olu", 1), ("sam", 2)):
        user.press("V")
        user.type(f"{name}\t{user.password}")
        user.press("Return")
        user.settle()
        assert station.people.count() == people
    assert page.done.isVisible()

    user.press("F3")
    identify = user.desk.pages["identify"]
    user.give(identify, 1)
    assert identify.answer.banner.title.text() == "More than one ID"


def test_the_captures_stay_on_screen_when_the_disk_is_full(user, station, monkeypatch):
    def full(*_):
        raise StorageError("The disk is full.")

    page = user.begin("002")
    user.give(page, 3, 4)
    with monkeypatch.context() as patch:
        patch.setattr(station.enrollment, "enroll", full)
        user.press("Return")
        user.settle()
    assert "The disk is full." in page.review.problem.detail.text()
    assert all(card.views[0].eye.image for card in page.review.cards.values())
    user.press("Return")
    user.sees(page.done)
    assert station.people.count() == 2


def test_a_late_analysis_is_not_given_to_the_next_person(user, recognizer, monkeypatch):
    analyze, started, release = recognizer.analyze_eyes, threading.Event(), threading.Event()
    monkeypatch.setattr(
        recognizer, "analyze_eyes", lambda image: (started.set(), release.wait(60), analyze(image))[-1]
    )
    page = user.begin("002")
    page.capture.open_file(user.picture(3))
    user.until(started.is_set)
    user.press("Esc")
    user.begin("003")
    release.set()
    user.settle()
    assert page.capture.isVisible() and page.session.id == "003" and not page.session.candidates


def test_cancelling_asks_before_it_throws_captures_away(user):
    page = user.begin("002")
    user.give(page, 3)
    user.press("Esc")
    assert user.dialog.focusWidget().text() == "Keep it"
    user.press("Return")
    assert page.session.samples
    user.press("Esc")
    user.click("Throw away")
    assert page.consent.isVisible() and user.traces(page)[1] == 0


def test_a_supervisor_captures_one_eye_anew(user, station):
    before = {each.side: each.uuid for each in detail(station, "001").captures}
    user.desk.reenroll(station.people.get("001"), Eye.RIGHT)
    page = user.desk.enroll
    user.give(page, 2)
    user.press("Return")
    user.sees(page.done)
    after = {each.side: each.uuid for each in detail(station, "001").captures}
    assert after[Side.LEFT] == before[Side.LEFT] and after[Side.RIGHT] != before[Side.RIGHT]
    user.press("Return")
    user.until(lambda: "supervise" in user.desk.pages and user.desk.pages["supervise"].isVisible())


def test_a_strangers_eye_replaces_nobodys_without_a_question(user, station):
    user.press("F5")
    user.until(lambda: "supervise" in user.desk.pages and user.desk.pages["supervise"].isVisible())
    user.settle()
    user.click("Re-enroll this eye")
    page = user.desk.enroll
    user.give(page, 9)
    assert page.findChild(Stepper).accessibleName() == "Step 2: Review"
    for answer, still_hers in (("Cancel", True), ("Replace it", False)):
        user.press("Return")
        user.settle()
        assert user.dialog.windowTitle() == "This eye does not match the one on record"
        user.click(answer)
        user.settle()
        assert bool(station.files.identify(user.picture(1)).match) is still_hers
    user.click("Back to Supervise")
    user.sees(user.desk.pages["supervise"])


def test_a_missing_eye_is_added_without_that_question_but_not_someone_elses(user, station):
    page = user.begin("002")
    user.give(page, 3)
    user.press("X", "Return", "Return")
    user.sees(page.done)
    user.desk.reenroll(station.people.get("002"), Eye.RIGHT)
    user.give(page, 2)
    user.press("Return")
    user.sees(page.duplicate)
    assert not page.duplicate.hold.isVisible() and "hold" not in page.duplicate.banner.detail.text()
    user.press("B")
    page.review.cards[Side.RIGHT].redo.click()
    user.give(page, 4)
    user.press("Return")
    user.sees(page.done)
    assert len(detail(station, "002").captures) == 2 and station.reviews.open() == []


def test_the_right_eye_taken_for_the_left_can_be_put_right(user):
    page = user.begin("002")
    assert not page.redo_left.isVisible()
    user.give(page, 4)
    user.drop(page, user.picture(4, shot=2))
    assert page.capture.notice.detail.text() == "Switch to the other eye."
    user.press("B")
    assert page.session.side is Side.LEFT and not page.session.samples
    user.give(page, 3, 4)
    assert page.review.isVisible()


def test_no_measures_name_runs_into_its_value(user):
    page = user.begin("002")
    user.drop(page, user.picture(3))
    user.press("M")
    view = page.confirm.measures
    lines = [f"{each.label} {each.value:.3g} {each.unit}" for each in view.measures]
    assert view.isVisible() and max(map(view.fontMetrics().horizontalAdvance, lines)) <= view.width() - 114
