"""The bar that always shows the station's name, how many people it holds, and what needs attention."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QMenu

from irisdesk.ui import dialogs
from irisdesk.ui.about import Logo
from irisdesk.ui.text import tr, tr_count
from irisdesk.ui.widgets import STRETCH, Button, Label, column, elided, row

_NAME_WIDTH, _USER_WIDTH = 230, 130


class TopBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("bar")
        self.name, self.count = Label("IrisDesk", "heading"), Label(role="caption")
        self.name.setMinimumWidth(_NAME_WIDTH // 2)
        self._tabs, self.tools = row(gap=4), row(gap=4)
        self.warning = Button("", self._explain, "alert", "warning")
        self._warning_text = ""
        self.line = row(
            Logo(38), column(self.name, self.count, gap=0), 16, self._tabs, STRETCH, self.warning, self.tools
        )
        self.line.setContentsMargins(20, 8, 16, 8)
        self.setLayout(self.line)
        self.warning.hide()

    def add_tab(self, text: str, icon: str, key: str, action: Callable[[], object]) -> Button:
        tab = Button(text, action, icon, "quiet", key)
        tab.setCheckable(True)
        self._tabs.addWidget(tab)
        return tab

    def add_menu(self, user: str, menu: QMenu) -> None:
        name = elided(self, user, _USER_WIDTH)
        button = Button(name, icon="account-circle-outline", kind="quiet", key="F10")
        button.setToolTip(tr("Menu (F10)"))
        button.setAccessibleName(tr("Menu. Signed in as {user}").format(user=user))
        button.setMenu(menu)
        self.tools.addWidget(button)

    def show_station(self, name: str, people: int) -> None:
        self.name.setText(elided(self.name, name, _NAME_WIDTH))
        self.count.setText(
            tr_count("{count:,} person enrolled", "{count:,} people enrolled", people).format(count=people)
        )

    def warn(self, title: str = "", text: str = "") -> None:
        self._warning_text = text
        self.warning.relabel(title, "alert")
        self.warning.setVisible(bool(title))

    def _explain(self) -> None:
        dialogs.tell(self, self.warning.accessibleName(), self._warning_text)
