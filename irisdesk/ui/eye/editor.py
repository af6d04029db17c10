"""The one editor of boundaries and masks, for the confirm screen and the inspector."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.eye import Patch
from irisdesk.ui.eye.canvas import EditCanvas, Tool
from irisdesk.ui.text import tr
from irisdesk.ui.widgets import STRETCH, Button, column, row


class EyeEditor(QWidget):
    """Call `set` for each eye. On `edited(boundaries, mask)`, reanalyze and give `follow` the result."""

    def __init__(self, painting: bool = True) -> None:
        super().__init__()
        canvas = self.canvas = EditCanvas()
        self.edited = canvas.edited
        canvas.setAccessibleDescription(
            tr(
                "P and I pick the pupil or the iris. Arrows move it, + and - resize it, "
                "[ and ] stretch it, and comma and full stop turn it."
            )
        )
        tools = {
            Tool.PUPIL: (tr("Pupil"), "", "P"),
            Tool.IRIS: (tr("Iris"), "", "I"),
            Tool.HIDE: (tr("Paint over lids and lashes"), "brush", "B"),
            Tool.REVEAL: (tr("Erase paint from the iris"), "eraser", "E"),
        }
        self.tools = {
            tool: self._button(text, partial(canvas.choose, tool), icon, key, checkable=True)
            for tool, (text, icon, key) in tools.items()
            if painting or tool in (Tool.PUPIL, Tool.IRIS)
        }
        self.oval = self._button(
            tr("Stretch into an ellipse"),
            lambda: canvas.set_oval(not canvas.oval),
            "ellipse-outline",
            "O",
            True,
        )
        self.undo = self._button(tr("Undo"), canvas.undo, "undo", "Ctrl+Z")
        self.redo = self._button(tr("Redo"), canvas.redo, "redo", "Ctrl+Y")
        self._zoomed = True
        zoom = self._button(tr("Whole picture or close-up"), self._toggle_zoom, "magnify-scan", "Z")
        self.bar = row(*self.tools.values(), self.oval, STRETCH, self.undo, self.redo, zoom, gap=2)
        self.setLayout(column(canvas, self.bar, gap=6))
        self.setFocusProxy(canvas)
        canvas.state_changed.connect(self._show_state)
        self._show_state()

    def set(self, analysis: Analysis, painted: Patch | None = None) -> None:
        """`painted` is a mask from an earlier edit, which moving the boundaries then keeps."""
        self._zoomed = True
        self.canvas.start(analysis, painted)

    def follow(self, analysis: Analysis) -> None:
        self.canvas.follow(analysis)

    def clear(self) -> None:
        self.canvas.start(None)
        self.canvas.set_oval(False)
        self.canvas.choose(Tool.IRIS)

    def _button(
        self, text: str, action: Callable[[], object], icon: str, key: str, checkable: bool = False
    ) -> Button:
        button = Button(text, action, icon, "quiet", key, icon_only=bool(icon))
        button.setCheckable(checkable)
        if icon:
            button.setFixedWidth(44)
        # Every button has a key. The picture keeps the focus, so arrows work and Enter reaches the page.
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.clicked.connect(self._focus_canvas)
        return button

    def _focus_canvas(self) -> None:
        self.canvas.setFocus()

    def _toggle_zoom(self) -> None:
        self._zoomed = not self._zoomed
        if self._zoomed:
            self.canvas.close_up()
        else:
            self.canvas.fit()

    def _show_state(self) -> None:
        for tool, button in self.tools.items():
            button.setChecked(tool is self.canvas.tool)
        self.oval.setChecked(self.canvas.oval)
        self.undo.setEnabled(bool(self.canvas.earlier))
        self.redo.setEnabled(bool(self.canvas.undone))
