"""Find: the images, most suspicious first, with a count for each way to filter them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QProgressBar, QTreeWidget, QTreeWidgetItem, QWidget

from irisdesk.inspection.ranking import Group, Tag
from irisdesk.ui.inspect.grid import Grid
from irisdesk.ui.inspect.looks import PathLabel
from irisdesk.ui.inspect.session import Session
from irisdesk.ui.text import tr, tr_count
from irisdesk.ui.widgets import Button, Label, column, row


class Filters(QTreeWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.lines: dict[Tag, QTreeWidgetItem] = {}
        self.setAccessibleName(tr("Filters"))
        self.setProperty("dense", True)
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setFixedWidth(270)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().resizeSection(1, 74)
        self.currentItemChanged.connect(self._choose)
        session.findings_changed.connect(self._refresh)

    def _refresh(self) -> None:
        counts = dict(self._session.ranking.counts())
        counts.setdefault(self._session.tag, 0)
        tags = sorted(counts, key=lambda tag: list(Group).index(tag.group))
        # During a survey, lines keep their places while only the counts change, so that they can be clicked.
        if set(tags) != set(self.lines) or (self._session.finished and tags != list(self.lines)):
            self._rebuild(tags)
        for tag, count in counts.items():
            self.lines[tag].setText(1, f"{count:,}")
        if self.currentItem() is not self.lines[self._session.tag]:
            self.setCurrentItem(self.lines[self._session.tag])

    def _rebuild(self, tags: list[Tag]) -> None:
        scrolled, group = self.verticalScrollBar().value(), Group.ALL
        self.lines = {}
        self.clear()
        for tag in tags:
            if tag.group is not group:
                group = tag.group
                heading, font = QTreeWidgetItem(self, [tr(group.value).upper()]), self.font()
                font.setPixelSize(12)
                font.setBold(True)
                heading.setFont(0, font)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setFirstColumnSpanned(True)
                heading.setTextAlignment(0, Qt.AlignmentFlag.AlignBottom)
            self.lines[tag] = QTreeWidgetItem(self, [tr(tag.label)])
            self.lines[tag].setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.verticalScrollBar().setValue(scrolled)

    def _choose(self, chosen: QTreeWidgetItem | None) -> None:
        for tag, line in self.lines.items():
            if line is chosen and tag != self._session.tag:
                self._session.filter(tag)
                return


class FindPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.filters, self.grid = Filters(session), Grid(session)
        self.title, self.status = PathLabel(), Label(role="muted")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName(tr("Analysis progress"))
        self.progress.setFixedWidth(200)
        self.stop = Button(tr("Cancel"), session.cancel, kind="quiet")
        self.resume = Button(tr("Continue"), session.resume, "play", "quiet")
        footer = row(self.status, self.progress, self.stop, self.resume)
        footer.insertWidget(0, self.title, 1)
        self.setLayout(row(self.filters, column(self.grid, footer, gap=6)))
        self.setFocusProxy(self.grid)
        session.findings_changed.connect(self._refresh)

    def _refresh(self) -> None:
        session = self._session
        done, busy = len(session.ranking.findings), session.job.busy
        total = len(session.collection.items) if session.collection else 0
        self.title.setText(session.collection.title if session.collection else "")
        self.progress.setRange(0, 0 if session.complete else total)
        self.progress.setValue(done)
        self.progress.setVisible(busy)
        self.stop.setVisible(busy)
        self.resume.setVisible(not busy and not session.finished)
        if done < total:
            status = tr("{done:,} of {total:,} analyzed")
        elif busy:
            status = tr("Matching the images with each other…") if not session.finished else tr("Opening…")
        else:
            status = tr_count(
                "{total} image. The percentage is its suspicion.",
                "{total:,} images, the most suspicious first. The percentage is the suspicion.",
                total,
            )
        self.status.setText(status.format(done=done, total=total))
