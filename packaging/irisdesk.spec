# Freezes the installed IrisDesk wheel, on Linux and on Windows. The build scripts run it.
import subprocess
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules
from PyInstaller.utils.hooks.qt import pyside6_library_info as qt

HERE, WORK = Path(SPECPATH), Path(workpath)
sys.path.insert(0, str(HERE))
import contents
import notices

from irisdesk import __version__
from irisdesk.domain.bundled import RESOURCES

WINDOWS = sys.platform == "win32"

# Chosen before the analysis, so that the libraries of the other plugins are never collected.
every_plugin = qt.collect_plugins
qt.collect_plugins = lambda kind: [each for each in every_plugin(kind) if contents.is_used_plugin(each[0])]
qt.collect_extra_binaries = qt.collect_qtnetwork_files = list  # software OpenGL, and TLS

analysis = Analysis(
    [str(HERE / "runtime" / "launcher.py")],
    pathex=[str(HERE / "runtime")],
    binaries=[] if WINDOWS else [(library, ".") for library in contents.DISPLAY_LIBRARIES],
    datas=collect_data_files("irisdesk") + collect_data_files("qtawesome", subdir="fonts"),
    hiddenimports=collect_submodules("irisdesk") + contents.HIDDEN_IMPORTS,
    excludes=contents.EXCLUDED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["SVG"]}},
)
scripts = [each for each in analysis.scripts if each[0] not in contents.SLOW_START_HOOKS]
files = [each for each in analysis.binaries + analysis.datas if contents.is_used_file(each[0])]
contents.require_nothing_unwanted(each[0] for each in [*analysis.pure, *files])

sources = [Path(source) for _, source, kind in [*scripts, *analysis.pure, *files] if kind != "SYMLINK"]
notices.write_licences(WORK / "licences", sources)
subprocess.run([sys.executable, str(HERE / "compile_kernel.py"), str(WORK / "kernels")], check=True)
files += Tree(str(WORK / "licences"), "irisdesk/bundled/resources/licences")
files += Tree(str(WORK / "kernels"), "kernels")


def version_resource(name):
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, __version__.split(".")[:3]), 0)
    texts = {
        "FileDescription": "IrisDesk",
        "FileVersion": __version__,
        "OriginalFilename": f"{name}.exe",
        "ProductName": "IrisDesk",
        "ProductVersion": __version__,
    }
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in texts.items()])
    language = info.VarStruct("Translation", [0x409, 1200])
    return info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), info.VarFileInfo([language])]
    )


code = PYZ(analysis.pure)


def program(name, console):
    looks = {"icon": str(RESOURCES / "icon.ico"), "version": version_resource(name)} if WINDOWS else {}
    return EXE(code, scripts, name=name, console=console, exclude_binaries=True, upx=False, **looks)


programs = [program("irisdesk", console=True)]
if WINDOWS:
    programs.append(program("irisdesk-window", console=False))
folder = COLLECT(*programs, files, name="irisdesk", upx=False)
notices.write_terms(Path(folder.name))
