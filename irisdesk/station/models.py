"""Install a site's own model, and go back."""

from dataclasses import dataclass
from pathlib import Path

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.job import UNWATCHED, Job
from irisdesk.domain.oversight import Action, Role
from irisdesk.gallery import models, settings, templates
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.station.desk import Desk
from irisdesk.station.reencoding import reencode


@dataclass(frozen=True)
class ModelInfo:
    id: str
    installed: bool
    """False for the bundled model."""
    can_go_back: bool


class Models:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def current(self) -> ModelInfo:
        with self._desk.read() as db:
            model, earlier = settings.get(db, "model", models.BUNDLED), settings.get(db, "earlier_models", [])
        return ModelInfo(
            self._desk.engine.recognizer_for(model).model_id, model != models.BUNDLED, bool(earlier)
        )

    def install(self, folder: Path, job: Job = UNWATCHED) -> None:
        """The present model serves until every capture is encoded. After a stop, installing again resumes."""
        self._desk.require(Role.SUPERVISOR)
        Recognizer(Path(folder))  # a damaged model is refused before anything changes
        with self._desk.write(Role.SUPERVISOR) as db:
            model, present = models.add(db, Path(folder)), settings.get(db, "model", models.BUNDLED)
            earlier = settings.get(db, "earlier_models", [])
        if model != present:
            self._switch(model, [*earlier, present], job)

    def go_back(self, job: Job = UNWATCHED) -> None:
        with self._desk.read(Role.SUPERVISOR) as db:
            earlier = settings.get(db, "earlier_models", [])
        if not earlier:
            raise BadInputError("The bundled model is in use, and there is none to go back to.")
        self._switch(earlier[-1], earlier[:-1], job)

    def awaiting(self) -> int:
        """How many captures have no template of the present model yet."""
        model = self._desk.engine.recognizer.model_id
        with self._desk.read() as db:
            return templates.count_missing(db, model)

    def reencode(self, job: Job = UNWATCHED) -> None:
        """After an update has changed the bundled model. It costs nothing when there is nothing to do."""
        recognizer = self._desk.engine.recognizer
        if self.awaiting():
            reencode(self._desk.store, recognizer, job)
            with self._desk.write() as db:
                templates.drop_others(db, recognizer.model_id)

    def _switch(self, model: str, earlier: list[str], job: Job) -> None:
        recognizer = self._desk.engine.recognizer_for(model)
        while True:
            reencode(self._desk.store, recognizer, job)
            with self._desk.write(Role.SUPERVISOR) as db:
                if not templates.missing(db, recognizer.model_id, 1):  # or someone enrolled just now
                    settings.put(db, model=model, earlier_models=earlier)
                    templates.drop_others(db, recognizer.model_id)
                    self._desk.log(db, Action.MODEL_CHANGED, detail=recognizer.model_id)
                    return
