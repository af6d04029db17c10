"""A list that reads one page at a time, so that a million rows cost no more than a hundred."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QStackedWidget, QTreeWidget, QTreeWidgetItem, QWidget

from irisdesk.domain.errors import IrisDeskError
from irisdesk.ui.text import tr
from irisdesk.ui.widgets import STRETCH, Button, Card, EmptyState, Label, column, panel, row
from irisdesk.ui.workers import Requests

PAGE_ROWS = 100

Fetch = Callable[[int, int], Sequence[Any]]
"""From an offset and a limit to the items. It runs on a worker."""


class Table(QWidget):
    """`columns` gives each heading's width in pixels, or 0 for a share of what is left."""

    chosen = Signal(object)
    """The current item, or None. It follows every load, as the item may have changed."""

    def __init__(
        self,
        name: str,
        columns: Mapping[str, int],
        cells: Callable[[Any], Sequence[str]],
        empty: EmptyState,
        key: Callable[[Any], object] = lambda item: item,
    ) -> None:
        super().__init__()
        self.items: Sequence[Any] = ()
        self.empty, self._cells, self._key = empty, cells, key
        self._fetch: Fetch = lambda offset, limit: ()
        self._offset, self._requests = 0, Requests(self)

        self.view = QTreeWidget()
        self.view.setAccessibleName(name)
        self.view.setHeaderLabels(list(columns))
        self.view.setRootIsDecorated(False)
        self.view.setUniformRowHeights(True)
        self.view.header().setStretchLastSection(False)
        self.view.header().setSectionsMovable(False)
        for index, width in enumerate(columns.values()):
            self.view.setColumnWidth(index, width)
            if not width:
                self.view.header().setSectionResizeMode(index, QHeaderView.ResizeMode.Stretch)
        self.view.currentItemChanged.connect(lambda: self.chosen.emit(self.current))

        self._problem = EmptyState("alert", tr("This list could not be read"))
        self._states = QStackedWidget()
        for state in (self.view, Card(empty, margin=0), Card(self._problem, margin=0)):
            self._states.addWidget(state)
        self._range = Label(role="muted")
        self.previous = Button(tr("Previous page"), lambda: self._turn(-1), "chevron-left", icon_only=True)
        self.next = Button(tr("Next page"), lambda: self._turn(1), "chevron-right", icon_only=True)
        self._pager = panel(row(self._range, STRETCH, self.previous, self.next, gap=8))
        self._pager.hide()
        self.setLayout(column(self._states, self._pager, gap=8))

    @property
    def current(self) -> Any:
        index = self.view.currentIndex().row()
        return self.items[index] if index >= 0 else None

    def load(self, fetch: Fetch, from_start: bool = False) -> None:
        """The page and the choice are kept where they can be."""
        if from_start:
            self._offset = 0
        self._fetch, offset = fetch, self._offset
        self._requests.run(
            lambda: fetch(offset, PAGE_ROWS + 1), lambda items: self._show(items, from_start), self._failed
        )

    def load_list(self, items: Sequence[Any], from_start: bool = False) -> None:
        self.load(lambda offset, limit: items[offset : offset + limit], from_start)

    def _turn(self, pages: int) -> None:
        self._offset = max(0, self._offset + pages * PAGE_ROWS)
        self.view.setCurrentIndex(self.view.rootIndex())
        self.load(self._fetch)

    def _show(self, items: Sequence[Any], from_start: bool) -> None:
        if not items and self._offset:
            self._turn(-1)
            return
        place = 0 if from_start else max(self.view.currentIndex().row(), 0)
        keys = [self._key(item) for item in items[:PAGE_ROWS]]
        if not from_start and self.current is not None and self._key(self.current) in keys:
            place = keys.index(self._key(self.current))
        self.view.blockSignals(True)
        self.view.clear()
        self.items = items[:PAGE_ROWS]
        self.view.addTopLevelItems([QTreeWidgetItem(list(self._cells(item))) for item in self.items])
        self.view.setCurrentIndex(self.view.model().index(min(place, len(self.items) - 1), 0))
        self.view.blockSignals(False)

        self._states.setCurrentIndex(0 if items else 1)
        first, last = self._offset + 1, self._offset + len(self.items)
        self._range.setText(tr("{first:,} to {last:,}").format(first=first, last=last))
        self.previous.setEnabled(self._offset > 0)
        self.next.setEnabled(len(items) > PAGE_ROWS)
        self._pager.setVisible(self._offset > 0 or len(items) > PAGE_ROWS)
        self.chosen.emit(self.current)

    def _failed(self, error: IrisDeskError) -> None:
        self._offset = 0
        self._show((), from_start=True)
        self._problem.hint.setText(str(error))
        self._states.setCurrentIndex(2)
