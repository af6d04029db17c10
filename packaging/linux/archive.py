"""Write a .tar.xz: archive.py OUT CACHE FOLDER NAME, where NAME is what the archive calls FOLDER.

xz takes minutes over the libraries, which are the same in both archives and from build to build. So each
large file becomes an xz block of its own, kept in CACHE. The blocks form one stream, as dpkg reads no more.
"""

import hashlib
import lzma
import os
import struct
import sys
import tarfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

LARGE = 4_000_000
_LZMA = {"preset": 0} if os.environ.get("IRISDESK_QUICK") else {"preset": 6, "dict_size": 32 << 20}
_FILTERS = [{"id": lzma.FILTER_X86}, {"id": lzma.FILTER_LZMA2, **_LZMA}]


def write_archive(out: Path, cache: Path, folder: Path, name: str) -> None:
    cache.mkdir(parents=True, exist_ok=True)
    streams, small = [], bytearray()
    for header, content in _members(folder, name):
        small += header
        if len(content) < LARGE:
            small += content
        else:
            streams += [_compress(small), _compress_once(content, cache)]
            small = bytearray()
        small += bytes(-len(content) % tarfile.BLOCKSIZE)
    streams.append(_compress(small + bytes(2 * tarfile.BLOCKSIZE)))
    out.write_bytes(_join(streams))


def _members(folder: Path, name: str) -> Iterator[tuple[bytes, bytes]]:
    with tarfile.open(os.devnull, "w") as tar:
        for path in (folder, *sorted(folder.rglob("*"))):
            member = tar.gettarinfo(path, "/".join([name, *path.relative_to(folder).parts]))
            member.uid, member.gid, member.uname, member.gname = 0, 0, "root", "root"
            yield member.tobuf(tarfile.GNU_FORMAT), path.read_bytes() if member.isfile() else b""


def _compress(data: bytes | bytearray) -> bytes:
    return lzma.compress(data, filters=_FILTERS)


def _compress_once(data: bytes, cache: Path) -> bytes:
    kept = cache / f"{hashlib.sha256(data).hexdigest()}-{_LZMA['preset']}.xz"
    if not kept.exists():
        (cache / "partial").write_bytes(_compress(data))
        (cache / "partial").replace(kept)
    return kept.read_bytes()


def _join(streams: Sequence[bytes]) -> bytes:
    """From streams of one block each. A stream is a 12-byte header, blocks, an index and a 12-byte footer."""
    blocks, index = [], bytearray(b"\0" + _varint(len(streams)))
    for stream in streams:
        index_at = -12 - 4 * (struct.unpack("<I", stream[-8:-4])[0] + 1)
        blocks.append(stream[12:index_at])
        index += stream[index_at + 2 : -16].rstrip(b"\0")  # its one record
    index += bytes(-len(index) % 4)
    index += _checksum(index)
    footer = struct.pack("<I", len(index) // 4 - 1) + streams[0][-4:-2]
    return b"".join([streams[0][:12], *blocks, index, _checksum(footer), footer, b"YZ"])


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + _varint(number // 128)


def _checksum(data: bytes | bytearray) -> bytes:
    return struct.pack("<I", zlib.crc32(data))


if __name__ == "__main__":
    write_archive(*map(Path, sys.argv[1:4]), sys.argv[4])
