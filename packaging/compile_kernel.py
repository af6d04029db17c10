"""Compile the matching kernel for each processor level, into the given folder."""

import shutil
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "runtime"))
import shipped_kernel


def compile_without_running() -> None:
    """The builder's processor may lack the level that it compiles for, and would crash on that code.

    Call it before anything imports the matcher, which keeps the `scan` that it finds then.
    """
    import numba
    import numpy as np

    from irisdesk.recognition import kernel

    scan = kernel.scan

    def only_compile(*arguments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scan.compile(tuple(map(numba.typeof, arguments)))
        rows = len(arguments[2])
        return np.zeros(rows, np.float32), np.zeros(rows, np.int16)

    kernel.scan = only_compile


def match_every_way() -> None:
    """numba compiles once for each mix of argument types, so this calls the kernel as the program does."""
    import numpy as np

    from irisdesk.domain.template import TEMPLATE_BYTES, Template
    from irisdesk.recognition.index import BLOCK_ROWS, TemplateIndex
    from irisdesk.recognition.matching import compare, score_by_rotation, score_matrix

    stored = np.full((BLOCK_ROWS, TEMPLATE_BYTES), 255, np.uint8)
    template = Template.from_bytes(stored[0].tobytes(), "any")
    compare(template, template)
    score_by_rotation(template, template)
    score_matrix([template], [template, template])
    index = TemplateIndex("any")
    for rows in (0, 1, 2, BLOCK_ROWS):
        index.add(np.arange(rows) + len(index), stored[:rows])
        index.search(template)


def main(folder: str, level: str | None = None) -> None:
    if level:
        shipped_kernel.point_numba_at(Path(folder), level)
        compile_without_running()
        match_every_way()
        return
    shutil.rmtree(folder, ignore_errors=True)
    for level in shipped_kernel.LEVELS:
        subprocess.run([sys.executable, __file__, folder, level], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
