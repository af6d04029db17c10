"""Take out of the frozen folder the libraries that are linked but never called.

The loader insists on finding them, so each becomes a stand-in of a few kilobytes, which stops the program
with a message if it is called after all. Whatever only they needed is deleted.
"""

import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

NEVER_CALLED = (
    # Qt reads the video, and AVIF is refused before OpenCV sees it.
    *(f"opencv*.libs/lib{name}-*" for name in ("avcodec", "avformat", "avutil", "swscale", "aom", "dav1d")),
    "scipy.libs/libscipy_openblas*",  # Canny and Hough use none of scipy's linear algebra
    "scipy.libs/libgfortran*",
    "PySide6/Qt/lib/libQt6Quick.so*",  # the camera plugin links these two to record screens
    "PySide6/Qt/lib/libQt6Qml.so*",
)
LINKED_ONLY = ("opencv*.libs/*", "scipy.libs/*", "PySide6/Qt/lib/*")
"""Nothing opens these by name, so one that nothing links is unused."""


def _output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def needs(library: Path) -> set[str]:
    return set(re.findall(r"NEEDED.*\[(.*)\]", _output("readelf", "--dynamic", library)))


def symbols(library: Path, which: str) -> set[str]:
    """As NAME@VERSION, or NAME. Weak ones are left out, since other libraries define those too."""
    lines = _output("nm", "--dynamic", "--portability", which, library).splitlines()
    return {name.replace("@@", "@") for name, kind, *_ in map(str.split, lines) if kind not in "VvWw"}


def replace_with_stand_in(library: Path, users: list[Path]) -> None:
    used = set().union(*(symbols(user, "--undefined-only") for user in users))
    source = ["#include <stdio.h>", "#include <stdlib.h>"]
    source += [f'static void stop(void) {{ fputs("IrisDesk was built without {library.name}.\\n", stderr);']
    source += ["abort(); }"]
    versions = defaultdict(list)
    for symbol in sorted(symbols(library, "--defined-only") & used):
        name, _, version = symbol.partition("@")
        source.append(f'void {name}(void) __attribute__((alias("stop")));')
        versions[version].append(f"{name};")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "stop.c").write_text("\n".join(source))
        script = [f"{version} {{ {' '.join(names)} }};" for version, names in versions.items() if version]
        Path(folder, "versions").write_text("\n".join(script) or "{ *; };")
        link = f"-Wl,-soname,{library.name},--version-script,versions"
        subprocess.run(["gcc", "-shared", "-fPIC", link, "-o", library, "stop.c"], cwd=folder, check=True)


def slim(folder: Path) -> None:
    files = [path for path in folder.rglob("*.so*") if path.is_file() and not path.is_symlink()]
    needed = {path: needs(path) for path in files}

    def users(library: Path) -> list[Path]:
        return [path for path, names in needed.items() if library.name in names]

    def matching(patterns: tuple[str, ...]) -> list[Path]:
        return [path for pattern in patterns for path in folder.glob(pattern)]

    needed |= {library: set() for library in matching(NEVER_CALLED)}
    while unused := [library for library in matching(LINKED_ONLY) if not users(library)]:
        for library in unused:
            library.unlink()
            del needed[library]
    for library in matching(NEVER_CALLED):
        replace_with_stand_in(library, users(library))
    for link in folder.iterdir():
        if not link.exists():
            link.unlink()


if __name__ == "__main__":
    slim(Path(sys.argv[1]).resolve())
