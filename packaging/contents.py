"""What the frozen program holds, and what it leaves out."""

import re
from collections.abc import Iterable
from pathlib import PureWindowsPath

QT_MODULES = {"Core", "Gui", "Widgets", "Multimedia"}
"""Those that IrisDesk imports."""
QT_LIBRARIES = QT_MODULES | {
    "Svg",  # the style sheet's marks
    *("Concurrent", "DBus", "Network"),  # Multimedia links them
    "XcbQpa",
    # On Linux the camera plugin links these. linux/slim.py then takes out all but OpenGL.
    *("OpenGL", "Qml", "QmlMeta", "QmlModels", "QmlWorkerScript", "Quick"),
    *("FFmpegStub-crypto", "FFmpegStub-ssl", "FFmpegStub-va", "FFmpegStub-va-drm", "FFmpegStub-va-x11"),
}
"""Each is under the LGPL. Check the licence of any that you add: some of Qt is under the GPL alone."""
QT_PLUGINS = {
    *("qwindows", "qxcb", "qoffscreen"),
    "qxdgdesktopportal",  # the desktop's file dialogs and dark mode
    *("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),  # typing names in any script
    *("qsvg", "qsvgicon"),
    "qjpeg",  # most USB cameras send JPEG frames
    "ffmpegmediaplugin",
}

# PyInstaller leaves these to the system, for the sake of its graphics drivers. IrisDesk loads no driver,
# and a site with no network cannot fetch a missing package.
DISPLAY_LIBRARIES = [
    f"/usr/lib/x86_64-linux-gnu/lib{name}"
    for name in ("EGL.so.1", "GL.so.1", "GLX.so.0", "GLdispatch.so.0", "drm.so.2", "xcb.so.1")
]

HIDDEN_IMPORTS = ["_cffi_backend", "skimage.feature", "skimage.transform"]


def _within(package: str, modules: str) -> list[str]:
    return [f"{package}.{module}" for module in modules.split()]


EXCLUDED_MODULES = [
    *("torch", "onnx", "onnxscript"),
    "readline",  # under the GPL
    *("curses", "dbm", "distutils", "lib2to3", "pip", "pkg_resources", "setuptools", "tkinter"),
    *("imageio", "networkx", "tifffile"),
    *_within("PIL", "AvifImagePlugin ImageCms ImageQt ImageTk _avif _imagingcms _imagingft _imagingtk"),
    *_within("PySide6", "QtDataVisualization QtMultimediaWidgets QtOpenGL QtOpenGLWidgets QtTest"),
    *_within("numba", "np.ufunc.omppool np.ufunc.tbbpool testing tests"),
    *_within("scipy", "cluster datasets fft fftpack integrate interpolate io odr optimize signal stats"),
    *_within("skimage", "color data filters graph io measure metrics morphology restoration segmentation"),
]

# Each imports a large library before any command starts, `--help` too. The launcher does the little we need.
SLOW_START_HOOKS = {"pyi_rth_mplconfig", "pyi_rth_multiprocessing", "pyi_rth_pyside6"}

_UNUSED_FILES = re.compile(
    r"""
      cv2/opencv_videoio_ffmpeg.*                       # Qt reads the video
    | (api-ms-win-.*|ucrtbase)\.dll                     # part of Windows 10
    | matplotlib/mpl-data/(images|plot_directive|sample_data|fonts/(afm|pdfcorefonts))/.*
    | matplotlib/mpl-data/fonts/ttf/(STIX|DejaVuSerif|DejaVuSansMono).*
    | PySide6/(Qt/)?translations/(?!qtbase_).*
    | qtawesome/fonts/(?!materialdesignicons6).*
    """,
    re.VERBOSE,
)
# The last three stand in, under wine, for parts of Windows.
_UNWANTED = re.compile(r"(torch|onnx)([./].*)?|.*libreadline.*|(.*/)?(icuuc\d*|bcryptprimitives|mscms)\.dll")
_QT_LIBRARY = re.compile(r"(?:lib)?Qt6?([A-Z0-9][\w-]*)\.(?:dll|pyd|so|abi3\.so).*")


def is_used_plugin(path: str) -> bool:
    return PureWindowsPath(path).stem.removeprefix("lib") in QT_PLUGINS


def is_used_file(name: str) -> bool:
    return not _UNUSED_FILES.fullmatch(PureWindowsPath(name).as_posix())


def require_nothing_unwanted(names: Iterable[str]) -> None:
    """`names` are the modules and files that are about to ship."""
    unwanted = []
    for path in map(PureWindowsPath, names):
        qt = _QT_LIBRARY.fullmatch(path.name)
        if _UNWANTED.fullmatch(path.as_posix()) or (qt and qt[1] not in QT_LIBRARIES):
            unwanted.append(path.as_posix())
    if unwanted:
        raise SystemExit(f"These must not ship: {', '.join(unwanted)}")
