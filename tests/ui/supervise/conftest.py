import pytest
from PySide6.QtWidgets import QAbstractButton, QDialog, QFileDialog, QLineEdit

from irisdesk.domain.enrollment import Enrollment, Sample
from irisdesk.domain.eye import Side
from irisdesk.domain.people import Consent
from irisdesk.station.station import Station
from irisdesk.synthetic.eye import draw_eye
from irisdesk.ui import workers
from irisdesk.ui.supervise.workspace import SuperviseWorkspace


class Supervisor:
    """Works the workspace by what its controls are called, and waits for the workers after each step."""

    def __init__(self, qtbot, workspace):
        self.qtbot, self.workspace = qtbot, workspace

    def settle(self):
        self.qtbot.waitUntil(workers.idle, timeout=60_000)

    def go_to(self, kind):
        page = self.workspace.go_to(kind)
        self.workspace.page.reload()
        self.settle()
        return page

    @property
    def front(self):
        dialogs = [dialog for dialog in self.workspace.findChildren(QDialog) if dialog.isVisible()]
        return dialogs[-1] if dialogs else self.workspace

    @property
    def message(self):
        banner = self.workspace.activity.banner if self.front is self.workspace else self.front.banner
        return banner.accessibleName()

    def control(self, kind, name):
        shown = [each for each in self.front.findChildren(kind) if each.isVisible()]
        return next(each for each in shown if (each.accessibleName() or each.text()).startswith(name))

    def press(self, *names):
        for name in names:
            self.control(QAbstractButton, name).click()
            self.settle()

    def type(self, name, text):
        self.control(QLineEdit, name).setText(text)
        self.settle()

    def pick(self, path):
        dialog = self.front
        assert isinstance(dialog, QFileDialog)
        dialog.close()
        dialog.fileSelected.emit(str(path))
        self.settle()

    def select(self, table, index):
        table.view.setCurrentItem(table.view.topLevelItem(index))
        self.settle()

    def column(self, table, index):
        return [table.view.topLevelItem(row).text(index) for row in range(table.view.topLevelItemCount())]


@pytest.fixture(scope="session")
def enrollment(recognizer):
    def enrollment(id, left, right=None, name="", shot=0, flagged=False):
        eyes = {Side.LEFT: left} | ({} if right is None else {Side.RIGHT: right})
        samples = [
            Sample(recognizer.analyze(draw_eye(eye, shot).image), side, "Desk camera", flagged)
            for side, eye in eyes.items()
        ]
        exceptions = {Side.RIGHT: "Bandaged"} if right is None else {}
        return Enrollment(id, Consent("I agree."), samples, name, exceptions)

    return enrollment


@pytest.fixture
def station(tmp_path, recognizer, enrollment, monkeypatch):
    monkeypatch.setenv("IRISDESK_HOME", str(tmp_path / "home"))
    station, _ = Station.create(tmp_path / "gallery", "sam", "correct horse battery", "Desk 1", recognizer)
    assert station.enrollment.enroll(enrollment("001", 1, 2, "<b>Ana</b> Silva")).ok
    assert station.enrollment.enroll(enrollment("002", 3, 4, "Ben Okafor")).ok
    yield station
    workers.finish()
    station.close()


@pytest.fixture
def user(qtbot, station):
    workspace = SuperviseWorkspace(station)
    qtbot.addWidget(workspace)
    workspace.resize(1366, 680)
    workspace.show()
    user = Supervisor(qtbot, workspace)
    user.settle()
    return user
