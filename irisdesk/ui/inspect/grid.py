"""The thumbnail grid. It is a table, whose cost follows the cells in view and not the number of images."""

import html
from functools import lru_cache

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QPainterPath, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from irisdesk.inspection.findings import Finding
from irisdesk.inspection.pictures import THUMBNAIL_SIZE
from irisdesk.inspection.ranking import headline
from irisdesk.ui import theme
from irisdesk.ui.inspect.looks import MARK_ICONS, tone_of
from irisdesk.ui.inspect.session import Session
from irisdesk.ui.text import tr

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_CELL_WIDTH, _PADDING, _LINE = 200, 6, 20


class _Cells(QAbstractTableModel):
    def __init__(self, session: Session, parent: QTableView) -> None:
        super().__init__(parent)
        self._session = session
        self.rows, self.columns = 0, 1

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self.rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self.columns

    def finding(self, index: Index) -> Finding | None:
        place, order = index.row() * self.columns + index.column(), self._session.order
        return self._session.ranking.findings[order[place]] if 0 <= place < len(order) else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        spoken = role == Qt.ItemDataRole.AccessibleTextRole
        if (spoken or role == Qt.ItemDataRole.ToolTipRole) and (finding := self.finding(index)):
            lines = [finding.item.name, tr(finding.reason or headline(finding))]
            return (
                ", ".join(lines) if spoken else "".join(f"<div>{html.escape(line)}</div>" for line in lines)
            )
        return None

    def reshape(self, columns: int) -> None:
        rows = -(-len(self._session.order) // columns)
        if columns != self.columns or rows < self.rows:
            self.beginResetModel()
            self.rows, self.columns = rows, columns
            self.endResetModel()
        elif rows > self.rows:
            self.beginInsertRows(_ROOT, self.rows, rows - 1)
            self.rows = rows
            self.endInsertRows()


class _Card(QStyledItemDelegate):
    def __init__(self, session: Session, cells: _Cells) -> None:
        super().__init__(cells)
        self._session, self._cells = session, cells
        # Wrapped directly, its docstring would be read, for which Qt parses the signatures of all its classes.
        self._decode = lru_cache(maxsize=256)(lambda data: QImage.fromData(data))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        finding = self._cells.finding(index)
        if finding is None:
            return
        cell = option.rect.adjusted(2, 2, -2, -2)
        picture = cell.adjusted(_PADDING, _PADDING, -_PADDING, -2 * _LINE - _PADDING - 2)
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if finding.item.index == self._session.current:
            painter.setPen(QPen(theme.color("accent"), 2))
            painter.setBrush(theme.color("accent_soft"))
            painter.drawRoundedRect(cell, 8, 8)
        self._paint_words(
            painter, finding, QRect(picture.left(), picture.bottom() + 5, picture.width(), _LINE)
        )

        rounded = QPainterPath()
        rounded.addRoundedRect(picture, 6, 6)
        painter.setClipPath(rounded, Qt.ClipOperation.IntersectClip)
        if finding.thumbnail:
            painter.drawImage(picture, self._decode(finding.thumbnail))
        else:
            painter.fillRect(picture, theme.color("sunken"))
            theme.icon("image-broken-variant", "faint").paint(painter, picture.adjusted(50, 50, -50, -50))
        if finding.mark:
            badge = QRect(picture.right() - 32, picture.top() + 5, 28, 28)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.color("accent"))
            painter.drawEllipse(badge)
            theme.icon(MARK_ICONS[finding.mark], "on_accent").paint(painter, badge.adjusted(5, 5, -5, -5))
        painter.restore()

    def _paint_words(self, painter: QPainter, finding: Finding, line: QRect) -> None:
        font = painter.font()
        font.setPixelSize(13)
        painter.setFont(font)
        metrics, tone = painter.fontMetrics(), tone_of(finding)
        left, right = (
            Qt.AlignmentFlag.AlignVCenter | side
            for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
        )
        theme.icon(tone.icon, tone.value).paint(painter, QRect(line.left(), line.top() + 2, 16, 16))
        painter.setPen(theme.color("text"))
        words = metrics.elidedText(tr(headline(finding)), Qt.TextElideMode.ElideRight, line.width() - 58)
        painter.drawText(line.adjusted(20, 0, 0, 0), left, words)
        painter.setPen(theme.color("muted"))
        painter.drawText(line, right, f"{finding.suspicion:.0%}")
        name = metrics.elidedText(finding.item.name, Qt.TextElideMode.ElideLeft, line.width())
        painter.drawText(line.translated(0, _LINE - 2), left, name)


class Grid(QTableView):
    chosen = Signal()
    """The image in hand was double-clicked, or Enter was pressed on it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._cells = _Cells(session, self)
        self.setModel(self._cells)
        self.setItemDelegate(_Card(session, self._cells))
        self.setAccessibleName(tr("Images, the most suspicious first"))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setAutoScroll(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(30)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
        self.pressed.connect(self._pick)
        self.doubleClicked.connect(self._choose)
        session.findings_changed.connect(self._refresh)
        session.current_changed.connect(self._reveal)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        session, row = self._session, self._cells.columns
        page = row * max(1, self.viewport().height() // self.verticalHeader().defaultSectionSize())
        key = Qt.Key
        steps: dict[int, int] = {key.Key_Left: -1, key.Key_Right: 1, key.Key_Up: -row, key.Key_Down: row}
        steps |= {key.Key_PageUp: -page, key.Key_PageDown: page}
        if event.key() in (key.Key_Return, key.Key_Enter):
            self.chosen.emit()
        elif event.key() in (key.Key_Home, key.Key_End) and session.order:
            session.select(session.order[0 if event.key() == key.Key_Home else -1])
        elif event.key() in steps:
            session.step(steps[event.key()])
        else:
            event.ignore()

    def _pick(self, index: QModelIndex) -> None:
        if finding := self._cells.finding(index):
            self._session.select(finding.item.index)

    def _choose(self, index: QModelIndex) -> None:
        if self._cells.finding(index):
            self.chosen.emit()

    def _refresh(self) -> None:
        width = self.viewport().width()
        columns = max(1, width // _CELL_WIDTH)
        picture = (width // columns - 2 * _PADDING - 4) * THUMBNAIL_SIZE[1] // THUMBNAIL_SIZE[0]
        height = picture + 2 * _LINE + 2 * _PADDING + 6
        if height != self.verticalHeader().defaultSectionSize():
            self.verticalHeader().setDefaultSectionSize(height)
        self._cells.reshape(columns)
        self.viewport().update()

    def _reveal(self) -> None:
        session = self._session
        if session.current in session.order:
            index = self._cells.index(*divmod(session.order.index(session.current), self._cells.columns))
            self.setCurrentIndex(index)
            self.scrollTo(index)
        self.viewport().update()
