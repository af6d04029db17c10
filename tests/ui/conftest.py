import pytest

from irisdesk.ui import theme, workers


@pytest.fixture(scope="session")
def styled(qapp):
    theme.apply(dark=False)


@pytest.fixture(autouse=True)
def no_work_left(styled, tmp_path, monkeypatch):
    monkeypatch.setenv("IRISDESK_HOME", str(tmp_path / "home"))
    yield
    workers.finish()
