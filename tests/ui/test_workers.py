import threading

import pytest
import shiboken6
from PySide6.QtCore import QObject

from irisdesk.domain.errors import BadInputError
from irisdesk.ui import workers
from irisdesk.ui.workers import Job, Lane, Requests


@pytest.fixture
def owner():
    return QObject()


def start_blocked(requests, value, results):
    """Starts a request that ends when the returned event is set."""
    started, release = threading.Event(), threading.Event()
    requests.run(lambda: (started.set(), release.wait(5), value)[-1], results.append)
    assert started.wait(5)
    return release


@pytest.mark.parametrize(
    ("lane", "reported"), [(Lane.SEARCH, [3]), (Lane.FRAMES, [0, 3]), (Lane.WRITES, [0, 1, 2, 3])]
)
def test_which_results_each_lane_reports(qtbot, owner, lane, reported):
    requests, results = Requests(owner, lane), []
    release = start_blocked(requests, 0, results)
    for value in (1, 2, 3):
        requests.run(lambda value=value: value, results.append)
    release.set()
    qtbot.waitUntil(workers.idle)
    assert results == reported


def test_a_cancelled_write_happens_but_is_not_reported(qtbot, owner):
    requests, results, written = Requests(owner, Lane.WRITES), [], []
    release = start_blocked(requests, 0, results)
    requests.run(lambda: written.append(1), results.append)
    requests.cancel()
    release.set()
    qtbot.waitUntil(workers.idle)
    assert (results, written) == ([], [1])


def test_nothing_is_reported_to_a_deleted_owner(qtbot, owner):
    results = []
    release = start_blocked(Requests(owner), 0, results)
    shiboken6.delete(owner)
    release.set()
    qtbot.waitUntil(workers.idle)
    assert results == []


def test_a_known_error_goes_to_the_failure_callback(qtbot, owner):
    def job():
        raise BadInputError("The file is empty.")

    errors = []
    Requests(owner).run(job, failed=errors.append)
    qtbot.waitUntil(workers.idle)
    assert [str(error) for error in errors] == ["The file is empty."]


def test_a_bug_is_reported_and_the_screen_still_hears(qtbot, owner):
    errors = []
    with qtbot.captureExceptions() as bugs:
        Requests(owner).run(lambda: 1 / 0, failed=errors.append)
        qtbot.waitUntil(workers.idle)
    assert bugs[0][0] is ZeroDivisionError
    assert "unexpected" in str(errors[0])


def test_a_job_reports_progress_and_stops_when_cancelled(qtbot, owner):
    def endless(progress):
        while True:
            progress(1, 2)

    job, endings = Job(owner), []
    with qtbot.waitSignal(job.progressed) as signal:
        job.start(endless, endings.append, endings.append)
    job.cancel()
    qtbot.waitUntil(workers.idle)
    assert (signal.args, endings, job.busy) == ([1, 2], [], False)
