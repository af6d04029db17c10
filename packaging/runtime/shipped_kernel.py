"""Make numba use the machine code that was compiled with the installer.

Frozen, it would compile at the first search, and then fail to save the result in a read-only home.
"""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from types import FunctionType
from typing import Self

_V2 = ("cx16", "popcnt", "sse4.2", "ssse3")
_V3 = (*_V2, "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe")
_V4 = (*_V3, "avx512bw", "avx512cd", "avx512dq", "avx512f", "avx512vl")
# Best first: LLVM's name of each level, what it needs, and the switches that go with it.
LEVELS = {
    "x86-64-v4": ((*_V4, "avx512vpopcntdq"), "+avx512vpopcntdq,-prefer-256-bit"),
    "x86-64-v3": (_V3, ""),
    "x86-64-v2": ((), ""),  # numpy starts on nothing older
}


def best_level(features: Mapping[str, bool]) -> str:
    return next(level for level, (needs, _) in LEVELS.items() if all(map(features.get, needs)))


def point_numba_at(folder: Path, level: str) -> None:
    """Call it before numba is imported."""
    Locator.folder = folder / level
    os.environ["NUMBA_CPU_NAME"] = level
    os.environ["NUMBA_CPU_FEATURES"] = LEVELS[level][1]
    os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = f"{__name__}.Locator"


class WhenNumbaLoads:
    """An import hook, because asking for the processor's features loads LLVM, and most commands need none."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find_spec(self, name: str, *_: object) -> None:
        if name == "numba":
            from llvmlite.binding import get_host_cpu_features

            point_numba_at(self._folder, best_level(get_host_cpu_features()))


class Locator:
    """What numba asks of a cache's place. This one depends on no source file, path or date."""

    folder: Path

    def __init__(self, function: FunctionType) -> None:
        self._function = function

    @classmethod
    def from_function(cls, function: FunctionType, _file: str) -> Self:
        if getattr(sys, "frozen", False):
            from numba.core.caching import Cache

            # Argument types that the build did not meet are compiled in memory.
            Cache.save_overload = lambda *_: None
        return cls(function)

    def get_cache_path(self) -> str:
        return str(self.folder)

    def ensure_cache_path(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> int:
        return 0

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)
