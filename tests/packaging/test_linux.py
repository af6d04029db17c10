import importlib
import io
import lzma
import random
import shutil
import subprocess
import sys
import tarfile

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they make the Linux installers")


@pytest.fixture(autouse=True)
def importable(packaging_folder, monkeypatch):
    monkeypatch.syspath_prepend(packaging_folder / "linux")


def test_an_archive_of_cached_blocks_is_one_stream_with_every_file(tmp_path, monkeypatch):
    archive = importlib.import_module("archive")
    monkeypatch.setattr(archive, "LARGE", 500)
    monkeypatch.setitem(archive._FILTERS[1], "dict_size", 4096)
    folder, out, cache = tmp_path / "tree", tmp_path / "out.tar.xz", tmp_path / "cache"
    folder.mkdir()
    files = {f"{'é' * 60}{size}": random.Random(size).randbytes(size) for size in range(0, 1600, 16)}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    (folder / "link").symlink_to("/nowhere")

    for top in (".", "irisdesk"):
        archive.write_archive(out, cache, folder, top)
        one_stream = lzma.LZMADecompressor()
        with tarfile.open(fileobj=io.BytesIO(one_stream.decompress(out.read_bytes()))) as tar:
            assert {name: tar.extractfile(f"{top}/{name}").read() for name in files} == files
            assert tar.getmember(f"{top}/link").linkname == "/nowhere"
        assert one_stream.eof and not one_stream.unused_data
    assert len(list(cache.iterdir())) == sum(len(content) >= 500 for content in files.values())


@pytest.mark.skipif(not shutil.which("gcc"), reason="it needs a C compiler")
def test_a_stand_in_loads_and_says_what_is_missing_when_called(tmp_path):
    folder = tmp_path / "scipy.libs"
    folder.mkdir()
    deep, blas, user = folder / "libdeep.so", folder / "libscipy_openblas.so", tmp_path / "user.so"
    for library, source, links in (
        (deep, "int deep(void) { return 1; }", []),
        (blas, "int deep(void); int solve(void) { return deep(); }", [deep]),
        (user, "int solve(void); int rare(void) { return solve(); } int usual(void) { return 7; }", [blas]),
    ):
        options = ["-shared", "-fPIC", f"-Wl,-soname,{library.name},-rpath,{folder}", "-o", library]
        subprocess.run(["gcc", *options, "-xc", "-", "-xnone", *links], input=source.encode(), check=True)

    importlib.import_module("slim").slim(tmp_path)

    program = f"import ctypes; user = ctypes.CDLL('{user}'); print(user.usual(), flush=True); user.rare()"
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=tmp_path)
    assert (run.stdout, run.stderr) == ("7\n", "IrisDesk was built without libscipy_openblas.so.\n")
    assert not deep.exists()
