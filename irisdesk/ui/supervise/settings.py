"""The site's settings, and its recognition model."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QSpinBox

from irisdesk.domain.job import Job
from irisdesk.station.models import ModelInfo
from irisdesk.station.settings import SiteSettings
from irisdesk.station.station import Station
from irisdesk.ui import dialogs
from irisdesk.ui.supervise.activity import Activity
from irisdesk.ui.supervise.page import Page, choice, split, topic
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import STRETCH, Button, Card, Field, Label, column, labelled, row
from irisdesk.ui.workers import Requests


class SettingsPage(Page):
    def __init__(self, station: Station, activity: Activity) -> None:
        super().__init__(station, activity)
        self._requests = Requests(self)
        self._saved: dict[str, Any] = {}
        self.name, self.prefix = Field(tr("Station name")), Field(tr("Prefix of generated IDs"))
        self.consent = QPlainTextEdit()
        self.consent.setTabChangesFocus(True)
        self.idle, self.kept = QSpinBox(maximum=9999), QSpinBox(minimum=1, maximum=9999)
        self.idle.setSpecialValueText(tr("Never"))
        self.segmenter = choice("", [(tr("Network (best)"), "network"), (tr("Hough"), "hough")])
        self.hands_free = QCheckBox(tr("Identify hands-free, without confirming each strip"))
        self.save = Button(tr("Save"), self._save, "check", "primary")
        self.unsaved = Label(role="strong")
        self.unsaved.set_tone(Tone.WARNING)
        self._undo = Button(tr("Undo changes"), lambda: self._fill(self._saved))
        for changed in (
            *(
                self.name.textChanged,
                self.prefix.textChanged,
                self.consent.textChanged,
                self.hands_free.toggled,
            ),
            *(self.idle.valueChanged, self.kept.valueChanged, self.segmenter.currentIndexChanged),
        ):
            changed.connect(self._offer_saving)
        self._form = Card(
            split((self.name.labelled(), 1), (self.prefix.labelled(), 1)),
            labelled(tr("Consent text, shown before each enrollment"), self.consent),
            split(
                (labelled(tr("Lock after idle minutes"), self.idle), 1),
                (labelled(tr("Backups to keep"), self.kept), 1),
                (labelled(tr("Find the iris by"), self.segmenter), 1),
            ),
            self.hands_free,
            row(self.unsaved, STRETCH, self._undo, self.save, gap=8),
        )
        self._form.setEnabled(False)

        self.model = Label(role="strong", wrap=True)
        self._go_back = Button(tr("Go back"), self._ask_going_back)
        model = topic(
            "brain",
            tr("Recognition model"),
            tr("Install a folder made by “irisdesk train”. Every stored picture is then encoded again."),
            Button(
                tr("Install a model"),
                lambda: dialogs.choose_folder(self, tr("Choose the model's folder"), self._ask_install),
            ),
            self._go_back,
        )
        model.body.insertWidget(1, self.model)
        reencode = topic(
            "sync",
            tr("Templates"),
            tr("When an update brings a new model, the station encodes by itself. Do it here to watch."),
            Button(tr("Encode now"), self._reencode),
        )
        self.setLayout(split((self._form, 2), (column(model, reencode, STRETCH, gap=16), 1)))

    def reload(self) -> None:
        station = self.station
        self._requests.run(
            lambda: (station.settings(), station.models.current()), self._show, self.activity.fail
        )

    def _values(self) -> dict[str, Any]:
        return {
            "station_name": self.name.text(),
            "id_prefix": self.prefix.text(),
            "consent_text": self.consent.toPlainText(),
            "idle_minutes": self.idle.value(),
            "backups_kept": self.kept.value(),
            "segmenter": self.segmenter.currentData(),
            "hands_free": self.hands_free.isChecked(),
        }

    def _changes(self) -> dict[str, Any]:
        return {key: value for key, value in self._values().items() if value != self._saved.get(key, value)}

    def _show(self, loaded: tuple[SiteSettings, ModelInfo]) -> None:
        settings, model = loaded
        unsaved, self._saved = self._changes(), asdict(settings)
        self._fill(self._saved | unsaved)
        self._form.setEnabled(True)
        kind = tr("Installed here: {id}") if model.installed else tr("Bundled: {id}")
        self.model.setText(kind.format(id=model.id))
        self._go_back.setEnabled(model.can_go_back)

    def _fill(self, values: dict[str, Any]) -> None:
        self.name.setText(values["station_name"])
        self.prefix.setText(values["id_prefix"])
        self.consent.setPlainText(values["consent_text"])
        self.idle.setValue(values["idle_minutes"])
        self.kept.setValue(values["backups_kept"])
        self.segmenter.setCurrentIndex(self.segmenter.findData(values["segmenter"]))
        self.hands_free.setChecked(values["hands_free"])
        self._offer_saving()

    def _offer_saving(self) -> None:
        self.unsaved.setText(tr("Not saved yet") if self._changes() else "")
        for button in (self.save, self._undo):
            button.setEnabled(bool(self._changes()))

    def _save(self) -> None:
        changes = self._changes()

        def saved(_: object) -> None:
            self._saved |= changes  # so that the reload shows them as the station tidied them
            self.activity.say(Tone.GOOD, tr("The settings are saved."))

        self.activity.write(partial(self.station.change_settings, **changes), saved)

    def _ask_install(self, folder: Path) -> None:
        self._ask_change(
            tr("Install the model in {name}?").format(name=folder.name),
            tr("Install"),
            lambda job: self.station.models.install(folder, job=job),
        )

    def _ask_going_back(self) -> None:
        self._ask_change(
            tr("Go back to the model before?"),
            tr("Go back"),
            lambda job: self.station.models.go_back(job=job),
        )

    def _ask_change(self, title: str, verb: str, change: Callable[[Job], object]) -> None:
        text = tr(
            "Every stored picture is encoded again, which takes a while in a large gallery. No one is lost."
        )
        start = partial(self.activity.start, tr("Encoding"), change, tr("The model is changed."))
        dialogs.ask(self, title, text, verb, start, "primary")

    def _reencode(self) -> None:
        self.activity.start(
            tr("Encoding"),
            lambda job: self.station.models.reencode(job=job),
            tr("Every template is up to date."),
        )
