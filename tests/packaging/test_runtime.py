import importlib
import os
import platform
import subprocess
import sys

import pytest

HASWELL = "cx16 popcnt sse4.2 ssse3 avx2 bmi bmi2 f16c fma lzcnt movbe"
SKYLAKE_SERVER = f"{HASWELL} avx512bw avx512cd avx512dq avx512f avx512vl"


@pytest.mark.parametrize(
    ("features", "level"),
    [
        ("cx16 popcnt sse4.2 ssse3", "x86-64-v2"),
        (HASWELL.replace("bmi2", ""), "x86-64-v2"),
        (HASWELL, "x86-64-v3"),
        (SKYLAKE_SERVER, "x86-64-v3"),
        (f"{SKYLAKE_SERVER} avx512vpopcntdq", "x86-64-v4"),
    ],
)
def test_a_processor_gets_the_best_code_that_it_can_run(packaging_folder, features, level):
    shipped_kernel = importlib.import_module("shipped_kernel")
    assert shipped_kernel.best_level(dict.fromkeys(features.split(), True)) == level


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="the installers are for x86-64")
def test_the_frozen_program_loads_a_shipped_kernel_and_never_writes(packaging_folder, tmp_path):
    (tmp_path / "double.py").write_text("import numba\n@numba.njit(cache=True)\ndef of(x): return 2 * x\n")

    def run(frozen, calls):
        program = (
            f"import sys, pathlib, shipped_kernel; sys.frozen = {frozen};"
            "sys.meta_path.insert(0, shipped_kernel.WhenNumbaLoads(pathlib.Path('kernels')));"
            f"from double import of; print({calls}, len(of.stats.cache_hits))"
        )
        environment = os.environ | {"PYTHONPATH": str(packaging_folder / "runtime")}
        printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=environment)
        return printed.split(), {path: path.read_bytes() for path in tmp_path.glob("kernels/*/*")}

    printed, shipped = run(False, "of(1)")
    assert printed == [b"2", b"0"]
    assert run(True, "of(1), of(1.5)") == ([b"2", b"3.0", b"1"], shipped)


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="the installers are for x86-64")
def test_any_processor_compiles_the_kernel_for_every_level(packaging_folder, tmp_path):
    subprocess.run([sys.executable, packaging_folder / "compile_kernel.py", tmp_path], check=True)
    compiled = {path.parent.name for path in tmp_path.glob("*/kernel.scan-*.nbc")}
    assert compiled == {"x86-64-v2", "x86-64-v3", "x86-64-v4"}


@pytest.mark.parametrize(
    "path", ["C:\\Windows", "%SystemRoot%;;C:\\Ü;", ";".join(["C:\\long"] * 2000)], ids=len
)
def test_the_path_gains_one_entry_and_then_is_as_it_was(packaging_folder, path):
    edited_path, folder = importlib.import_module("windowed").edited_path, "C:\\Program Files\\IrisDesk"
    twice = edited_path(edited_path(path, folder.upper(), True), folder, True)
    assert twice == f"{path};{folder}"
    assert edited_path(twice, folder, False) == path
