"""Ways to open a station and its workspaces. They load the heavy libraries, so they run on a worker."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from irisdesk.domain.errors import IrisDeskError
from irisdesk.station.loading import load_matcher, loading
from irisdesk.station.machine import MachineSettings

if TYPE_CHECKING:
    from irisdesk.recognition.recognizer import Recognizer
    from irisdesk.station.station import Station
    from irisdesk.ui.inspect.workspace import InspectWorkspace
    from irisdesk.ui.supervise.workspace import SuperviseWorkspace


@cache
def preload() -> None:
    with loading():
        import irisdesk.ui.desk  # noqa: F401


def warm_up() -> None:
    """While the password is typed. Left until later, the matcher would load just as the desk is being built."""
    preload()
    with loading():
        load_matcher()


def station_class() -> type["Station"]:
    preload()
    from irisdesk.station.station import Station

    return Station


def demo() -> "Station":
    preload()
    from irisdesk.station.demo import open_demo

    return open_demo()


def supervisor() -> type["SuperviseWorkspace"]:
    from irisdesk.ui.supervise.workspace import SuperviseWorkspace

    return SuperviseWorkspace


def inspector() -> type["InspectWorkspace"]:
    preload()
    from irisdesk.ui.inspect.workspace import InspectWorkspace

    return InspectWorkspace


def bundled_recognizer() -> "Recognizer":
    inspector()
    from irisdesk.recognition.recognizer import Recognizer

    return Recognizer()


def remembered(station: "Station") -> "Station":
    """Offer this gallery and name next time. A full disk is no reason to keep anyone out."""
    with suppress(IrisDeskError, OSError):
        MachineSettings.update(gallery=str(Path(station.folder).absolute()), user=station.account.name)
    return station
