"""A capture beside the stored one that it matched, with their strips aligned."""

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.decision import Match
from irisdesk.domain.errors import IrisDeskError
from irisdesk.station.station import Station
from irisdesk.ui.eye.comparison import ComparisonView
from irisdesk.ui.eye.view import EyeView
from irisdesk.ui.kiosk.words import eye_name
from irisdesk.ui.text import tr
from irisdesk.ui.widgets import STRETCH, Card, Label, column, row
from irisdesk.ui.workers import Requests


class Evidence(Card):
    def __init__(self, station: Station) -> None:
        super().__init__(margin=16)
        self._station, self._requests = station, Requests(self)
        self.probe, self.stored, self.strips = EyeView(), EyeView(), ComparisonView()
        self._probe_name, self._stored_name = Label(role="strong"), Label(role="strong", wrap=True)
        layout = row(gap=16)
        layout.addLayout(column(self._probe_name, self.probe, gap=6), 3)
        layout.addLayout(column(self._stored_name, self.stored, gap=6), 3)
        layout.addLayout(column(STRETCH, self.strips, STRETCH), 5)
        self.body.addLayout(layout)

    def show_match(self, match: Match) -> None:
        self.clear()
        self.probe.set(match.probe, close_up=True)
        self._probe_name.setText(tr("This capture, mirrored") if match.mirrored else tr("This capture"))
        day = f"{match.capture.taken_at.astimezone():%Y-%m-%d}"
        self._stored_name.setText(
            tr("{eye}, enrolled {day}").format(eye=eye_name(match.capture.side), day=day)
        )
        self._requests.run(
            lambda: self._station.analysis_of(match.capture),
            lambda stored: self._show(match.probe, stored),
            self._failed,
        )

    def clear(self) -> None:
        self._requests.cancel()
        self._stored_name.clear()
        for view in (self.probe, self.stored, self.strips):
            view.clear()

    def _show(self, probe: Analysis, stored: Analysis) -> None:
        self.stored.set(stored, close_up=True)
        if probe.strip and probe.template and stored.strip and stored.template:
            self.strips.set((probe.strip, probe.template), (stored.strip, stored.template))

    def _failed(self, error: IrisDeskError) -> None:
        self._stored_name.setText(str(error))
