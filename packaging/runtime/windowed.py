"""Run on Windows without a console. The installer also calls this program to edit the PATH."""

import io
import sys
from collections.abc import Callable
from pathlib import Path

_ENVIRONMENT_KEY = r"SYSTEM\CurrentControlSet\Control\Session Manager\Environment"
_ERROR_ICON = 0x10


def run(main: Callable[[], None]) -> None:
    if sys.argv[1:] in (["--add-to-path"], ["--remove-from-path"]):
        _edit_path(wanted=sys.argv[1] == "--add-to-path")
        return
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), io.StringIO(), io.StringIO()
    try:
        main()
    except SystemExit as end:
        if end.code and (message := sys.stderr.getvalue()):
            import ctypes

            ctypes.windll.user32.MessageBoxW(None, message[-2000:], "IrisDesk", _ERROR_ICON)
        raise


def edited_path(path: str, folder: str, wanted: bool) -> str:
    """Every other entry stays as it was written."""
    others = [entry for entry in path.split(";") if entry.rstrip("\\").lower() != folder.lower()]
    return ";".join([*others, folder] if wanted else others)


def _edit_path(wanted: bool) -> None:
    """NSIS cannot do this itself: it would cut a long PATH short."""
    import winreg

    access = winreg.KEY_QUERY_VALUE | winreg.KEY_SET_VALUE
    with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, _ENVIRONMENT_KEY, access=access) as key:
        path, kind = winreg.QueryValueEx(key, "Path")
        winreg.SetValueEx(key, "Path", 0, kind, edited_path(path, str(Path(sys.executable).parent), wanted))
