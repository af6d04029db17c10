from tests.station.fixtures import operator, other, quick_passwords, station  # noqa: F401
