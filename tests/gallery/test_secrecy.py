import os
import random
import socket
import zipfile

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from irisdesk.domain.enrollment import Sample
from irisdesk.domain.eye import Side
from irisdesk.formats.images import encode_png
from irisdesk.gallery.connection import PAGE_SIZE
from tests.station.tokens import PASSWORD, USER, database_key, enroll, enrollment, eye, named, picture

RESERVE = 80  # SQLCipher ends each page with its IV and its signature


def traces(identity):
    png, template = encode_png(picture(identity).pixels), eye(identity).template.to_bytes()
    return [png[60:90], png[-60:-30], template[:30], template[-158:-128]]


def decrypt_page(page, key):
    body, iv = page[:-RESERVE], page[-RESERVE : -RESERVE + 16]
    return Cipher(algorithms.AES(key), modes.CBC(iv)).decryptor().update(body)


def decrypted(folder, key):
    """Every page of every file, the free and the stale ones too, as someone with the key could read them."""
    databases = [path.read_bytes() for path in folder.rglob("*.db")]
    for path in folder.rglob("*.irisbackup"):
        with zipfile.ZipFile(path) as archive:
            databases.append(archive.read("gallery.db"))
    pages = [data[at : at + PAGE_SIZE] for data in databases for at in range(0, len(data), PAGE_SIZE)]
    for data in (path.read_bytes() for path in folder.rglob("*-wal")):
        pages += [data[at : at + PAGE_SIZE] for at in range(32 + 24, len(data), PAGE_SIZE + 24)]
    return b"".join(decrypt_page(page, key) for page in pages)


def test_nothing_on_disk_can_be_read_without_a_password(station, other, tmp_path, monkeypatch):
    monkeypatch.setattr(socket, "socket", None)  # nor is any connection opened
    enroll(station, "ID-SECRET", 1, name="Quentin Secret")
    named(station, 1)
    other.exchange.import_backup(station.backups.rotate(), PASSWORD)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert {"gallery.db", "gallery.db-wal", "keys.json"} <= {path.name for path in files}
    on_disk = b"".join(path.read_bytes() + path.name.encode() for path in files)
    for secret in (
        b"ID-SECRET",
        b"id-secret",
        b"Quentin",
        f'"{USER}"'.encode(),
        b"SQLite format",
        *traces(1),
    ):
        assert secret not in on_disk


@pytest.mark.skipif(os.name != "posix", reason="Windows has access lists, not modes")
def test_files_belong_to_their_owner_alone(station, tmp_path):
    person = enroll(station, "A", 1)
    station.exchange.export(tmp_path / "export")
    station.backups.rotate()
    station.people.erase(person)
    assert [path for path in tmp_path.rglob("*") if path.stat().st_mode & 0o077] == []


def test_no_byte_of_an_erased_person_is_left_even_for_someone_with_the_key(station):
    chance = random.Random(1)
    numbers = chance.sample(range(1000, 9999), 150)
    people = {}
    for n in numbers:  # long names, in no order and then edited, make the database move its rows about
        given = enrollment(
            f"ident{n}", n, name=f"first{n} {'x' * 150}", exceptions={Side.RIGHT: f"reason{n}"}
        )
        people[n] = station.enrollment.enroll(given).person
    for n in chance.sample(numbers, 100):
        station.people.edit(people[n], f"ident{n}", f"second{n} {'y' * chance.randrange(180)}")
    station.backups.rotate()
    erased, replaced, kept = numbers[:-2:12], numbers[-2], numbers[-1]
    station.enrollment.reenroll(people[replaced], Side.LEFT, [Sample(eye(1))], confirmed=True)
    for n in erased:
        assert station.people.erase(people[n]) is None

    readable = decrypted(station.folder, database_key(station))
    assert all(
        trace in readable for trace in (f"ident{kept}".encode(), f"reason{kept}".encode(), *traces(kept))
    )
    words = [f"{word}{n}".encode() for n in erased for word in ("ident", "first", "second", "reason")]
    assert [trace for trace in words if trace in readable] == []
    assert not any(trace in readable for n in (*erased, replaced) for trace in traces(n))
