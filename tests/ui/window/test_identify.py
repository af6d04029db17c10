import threading
from dataclasses import replace

import pytest

from irisdesk.domain.enrollment import Sample
from irisdesk.domain.eye import Side
from irisdesk.domain.oversight import Action, AuditFilter
from irisdesk.synthetic.eye import draw_eye
from irisdesk.ui.kiosk import identify
from irisdesk.ui.sounds import Sound


@pytest.fixture
def page(user):
    user.press("F3")
    return user.desk.pages["identify"]


def answer(page):
    assert page.answer.isVisible()
    return page.answer.banner.title.text()


def searches(station):
    return len(station.audit.page(AuditFilter(action=Action.IDENTIFIED)))


def test_a_match_and_then_a_stranger(user, page):
    sounds = []
    page.sounded.connect(sounds.append)
    user.give(page, 1)
    assert answer(page) == "Match: <b>Ana</b> Silva (001)"
    assert "evidence" in page.answer.banner.detail.text()
    user.press("Return")
    texts, pictures = user.traces(page)
    assert "Ana" not in texts and pictures == 0
    user.give(page, 9)
    assert answer(page) == "No match"
    assert sounds == [Sound.CAPTURED, Sound.SUCCESS, Sound.CAPTURED, Sound.ATTENTION]


def test_a_file_dropped_over_a_capture_or_an_answer_takes_its_place(user, page):
    user.drop(page, user.picture(9))
    user.give(page, 1)
    assert answer(page).startswith("Match")
    user.give(page, 9)
    assert answer(page) == "No match"


def test_both_eyes_make_one_search(user, page, station, monkeypatch):
    search, release = station.identify, threading.Event()
    monkeypatch.setattr(station, "identify", lambda eyes: release.wait(60) and search(eyes))
    user.drop(page, user.picture(9))
    user.press("A")
    user.drop(page, user.picture(9, shot=2))
    assert "same eye twice" in page.capture.notice.title.text()
    user.drop(page, user.picture(2))
    user.press("Return", "Return")  # the second comes while the search is still running
    release.set()
    user.settle()
    assert answer(page).startswith("Match")
    assert searches(station) == 1


def test_verify_asks_for_an_enrolled_id_first(user):
    user.press("F4")
    page = user.desk.pages["verify"]
    user.type("nobody")
    user.press("Return")
    user.settle()
    assert page.claim.problem.isVisible()
    for identity, expected in ((2, "Verified"), (9, "No match")):
        user.type("001")
        user.press("Return")
        user.give(page, identity)
        assert answer(page).startswith(expected)
        user.press("Return")


@pytest.mark.parametrize(
    ("side", "asked"),
    [(Side.LEFT, "Left eye"), (Side.RIGHT, "Right eye"), (Side.UNKNOWN, "The enrolled eye")],
)
def test_verify_asks_for_the_only_eye_on_record(user, station, recognizer, ana, side, asked):
    sample = Sample(recognizer.analyze(draw_eye(3).image), side)
    assert station.enrollment.enroll(replace(ana, id="002", samples=[sample])).ok
    user.press("F4")
    page = user.desk.pages["verify"]
    user.type("002")
    user.press("Return")
    user.sees(page.capture)
    assert page.capture.title.text() == asked
    user.drop(page, user.picture(9))
    assert page.both.isVisible() == (side is Side.UNKNOWN)
    user.press("Return")
    user.sees(page.answer)
    user.press("R")
    assert page.capture.title.text() == asked
    user.give(page, 3)
    assert answer(page).startswith("Verified")
    user.press("Return")
    user.type("001")
    user.press("Return")
    user.sees(page.capture)
    assert page.capture.title.text() == "Either eye"


def test_a_late_answer_is_not_shown_for_the_next_person(user, page, station, monkeypatch):
    search, started, release = station.identify, threading.Event(), threading.Event()
    monkeypatch.setattr(station, "identify", lambda eyes: (started.set(), release.wait(60), search(eyes))[-1])
    user.drop(page, user.picture(1))
    user.press("Return")
    user.until(started.is_set)
    user.press("Esc")
    page.capture.open_file(user.picture(9))
    user.sees(page.confirm)
    release.set()
    user.settle()
    assert searches(station) == 1
    assert page.confirm.isVisible() and "Ana" not in user.traces(page)[0]


@pytest.fixture
def hands_free(station, monkeypatch):
    station.change_settings(hands_free=True)
    monkeypatch.setattr(identify, "HANDS_FREE_ANSWER_MS", 200)


def test_hands_free_searches_once_for_a_person_who_stays(hands_free, user, page, station):
    frames = []
    user.desk.feed.choose(user.film(9))
    user.sees(page.answer)
    user.sees(page.capture)
    user.desk.feed.seen.connect(frames.append)
    user.until(lambda: len(frames) >= 20)
    assert searches(station) == 1
    assert page.capture.instruction.title.text() == "Thank you. Next, please"


def test_hands_free_never_shows_could_not_read_as_no_match(hands_free, user, page):
    answers = []
    page.concluded.connect(lambda: answers.append(answer(page)))
    user.drop(page, user.picture(1, opening=0))
    assert answers == ["Could not read"]


def test_hands_free_waits_for_the_person_to_leave_even_after_enter(hands_free, user, page):
    page._clearing.setInterval(60_000)
    user.desk.feed.choose(user.film(9))
    user.sees(page.answer)
    user.press("Return")
    user.until(lambda: page.answer.isVisible() or "Next" in page.capture.instruction.title.text())
    assert page.capture.isVisible()


def test_a_failed_check_is_tried_again_without_typing_the_id_again(user):
    user.press("F4")
    page = user.desk.pages["verify"]
    user.type("001")
    user.press("Return")
    user.give(page, 9)
    user.press("R")
    user.give(page, 2)
    assert answer(page).startswith("Verified") and not page.answer.retry.isVisible()
