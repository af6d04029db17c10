"""Fixtures that the tests of the station, the gallery and the commands share."""

import pytest

from irisdesk.domain.oversight import Role
from irisdesk.gallery import keys
from tests.station import tokens


@pytest.fixture(autouse=True)
def quick_passwords(monkeypatch, tmp_path):
    monkeypatch.setattr(keys, "PASSES", 1)
    monkeypatch.setattr(keys, "MEMORY", 8192)
    monkeypatch.setenv("IRISDESK_HOME", str(tmp_path / "home"))


@pytest.fixture
def station(tmp_path):
    with tokens.create(tmp_path / "north") as station:
        yield station


@pytest.fixture
def other(tmp_path):
    with tokens.create(tmp_path / "south") as station:
        yield station


@pytest.fixture
def operator(station):
    station.accounts.add("olga", "operator's own", Role.OPERATOR)
    return station.as_user("olga", "operator's own")
