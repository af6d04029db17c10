"""Where the frozen program starts."""

import os
import sys
from pathlib import Path

import shipped_kernel

from irisdesk.cli.main import main

LIBRARIES = Path(__file__).parent

sys.meta_path.insert(0, shipped_kernel.WhenNumbaLoads(LIBRARIES / "kernels"))
# A desktop's own Qt plugins are built for another Qt.
os.environ["QT_PLUGIN_PATH"] = str(
    LIBRARIES / "PySide6" / ("plugins" if sys.platform == "win32" else "Qt/plugins")
)
os.environ["QT_API"] = "pyside6"
if sys.platform == "linux":
    # Qt would convert video frames through Vulkan, whose drivers do not match the libraries that we ship.
    os.environ.setdefault("VK_LOADER_DRIVERS_DISABLE", "*")

if Path(sys.executable).stem == "irisdesk-window":
    import windowed

    windowed.run(main)
else:
    main()
