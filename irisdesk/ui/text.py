"""Translate what the window says. Catalogues lie in resources/locale/LANGUAGE/LC_MESSAGES/irisdesk.mo."""

import gettext

from PySide6.QtCore import QLocale

from irisdesk.domain.bundled import RESOURCES

_catalogue = gettext.translation("irisdesk", RESOURCES / "locale", [QLocale.system().name()], fallback=True)

tr = _catalogue.gettext
tr_count = _catalogue.ngettext
