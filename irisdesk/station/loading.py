"""Load the heavy libraries quickly."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_BLAS = "scipy.linalg.cython_blas"


@contextmanager
def loading() -> Iterator[None]:
    """Libraries live to the end. Searching them for garbage, as they load, later or at exit, only costs time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
        atexit.register(gc.freeze)


def load_matcher() -> None:
    """Load the matcher's machine code now, which would otherwise delay the first search."""
    from irisdesk.domain.template import TEMPLATE_BYTES, Template
    from irisdesk.recognition.matching import compare

    blank = Template.from_bytes(bytes(TEMPLATE_BYTES), "")
    compare(blank, blank)


def load_matcher_for_command() -> None:
    """In half the time, as numba is kept from importing SciPy's linear algebra, which the matcher never uses.

    No other thread may import SciPy meanwhile.
    """
    sys.modules.setdefault(_BLAS, None)  # type: ignore[arg-type]  # None makes an import fail
    try:
        load_matcher()
    finally:
        if sys.modules[_BLAS] is None:
            del sys.modules[_BLAS]
