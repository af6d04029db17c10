"""Gather the licence of everything that ships. A file whose origin is unknown stops the build."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

from irisdesk.domain.bundled import MODELS

HERE = Path(__file__).parent
_LICENCE_NAME = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_QT_WHEELS = {"pyside6_addons", "pyside6_essentials", "shiboken6"}
"""They come with no text, or only that of the commercial licence. The notices in licences/ speak for them."""

Part = tuple[str, set[str], list[Path]]
"""A title, the files that it owns, and its licence texts."""


def write_licences(folder: Path, shipped: Sequence[Path]) -> None:
    """One text file for each part that owns any of the shipped files, for the About box."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(HERE / "licences", folder)
    unclaimed = {_key(path) for path in shipped if path.is_file()}
    unclaimed -= set(map(_key, (HERE / "runtime").iterdir()))
    for find_parts in (_wheels, _conda_packages, _python, _debian_packages):
        for title, files, texts in find_parts(frozenset(unclaimed)):
            if not files & unclaimed:
                continue
            unclaimed -= files
            if title.split()[0].lower() in _QT_WHEELS:
                continue
            if not texts:
                raise SystemExit(f"{title} ships, but comes with no licence text.")
            (folder / f"{title}.txt").write_bytes(b"\n\n".join(text.read_bytes() for text in texts))
    if unclaimed:
        raise SystemExit(f"No licence is known for: {', '.join(sorted(unclaimed))}")


def write_terms(program_folder: Path) -> None:
    """Put the terms and the model card where they can be read without starting the program."""
    terms = [(HERE / "terms.txt").read_text("utf-8"), (HERE.parent / "LICENSE").read_text("utf-8")]
    (program_folder / "TERMS.txt").write_text("\n".join(terms), "utf-8")
    shutil.copyfile(MODELS / "README.md", program_folder / "MODEL-CARD.md")


def _key(path: object) -> str:
    return os.path.normcase(os.path.normpath(str(path)))


def _wheels(_: frozenset[str]) -> Iterator[Part]:
    for wheel in metadata.distributions():
        files = wheel.files or []
        texts = [
            Path(file.locate())
            for file in files
            if _LICENCE_NAME.search(file.as_posix()) and not file.suffix.startswith(".py")
        ]
        if wheel.name == "irisdesk":
            texts = [HERE.parent / "LICENSE"]
        yield f"{wheel.name} {wheel.version}", {_key(file.locate()) for file in files}, texts


def _conda_packages(_: frozenset[str]) -> Iterator[Part]:
    for record in Path(sys.base_prefix).glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        licences = Path(package["extracted_package_dir"], "info", "licenses")
        files = {_key(Path(sys.base_prefix, file)) for file in package["files"]}
        texts = [path for path in sorted(licences.rglob("*")) if path.is_file()]
        if texts:
            yield f"{package['name']} {package['version']}", files, texts


def _python(shipped: frozenset[str]) -> Iterator[Part]:
    """Python's own files, and the archive of them that PyInstaller makes."""
    homes = (Path(sys.base_prefix), Path(sysconfig.get_path("stdlib")))
    texts = [path for home in homes for path in home.glob("LICENSE*.txt")]
    # A system's Python shares its prefix with every other library.
    own = _key(homes[1] if sys.base_prefix == "/usr" else homes[0])
    files = {file for file in shipped if file.startswith(own) or file.endswith("base_library.zip")}
    yield f"Python {sys.version.split()[0]}", files, texts


def _debian_packages(shipped: frozenset[str]) -> Iterator[Part]:
    if sys.platform != "linux" or not shipped:
        return
    # dpkg knows a library under /lib or under /usr/lib, which are one folder.
    by_name = {Path(file).name: file for file in shipped}
    query = ["dpkg-query", "--search", *("*" + file.removeprefix("/usr") for file in shipped)]
    owned: dict[str, set[str]] = {}
    for line in subprocess.run(query, capture_output=True, text=True).stdout.splitlines():
        owned.setdefault(line.split(":")[0], set()).add(by_name[Path(line).name])
    for package, files in owned.items():
        yield f"Debian's {package}", files, [Path("/usr/share/doc", package, "copyright")]
