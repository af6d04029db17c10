"""Where pictures come from: cameras, video files, a watched folder, or the demo."""

from PySide6.QtCore import QLoggingCategory

# QtMultimedia lists the optional libraries that it lacks as soon as it is imported.
QLoggingCategory.setFilterRules("qt.multimedia.*=false")
