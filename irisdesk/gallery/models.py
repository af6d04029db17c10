"""A site's own model. Its files are kept in the database, so that they travel with backups."""

import hashlib
from pathlib import Path

from irisdesk.domain.errors import ModelError
from irisdesk.gallery.files import make_private_folder, taking_turns, write_private
from irisdesk.gallery.store import Database, Store

FILES = ("segmenter.onnx", "encoder.onnx", "calibration.json")
BUNDLED = ""


def add(db: Database, folder: Path) -> str:
    """The name that the model is kept under."""
    try:
        files = {name: (folder / name).read_bytes() for name in FILES}
    except OSError as error:
        raise ModelError(f"{error.filename} cannot be read: {error.strerror}.") from error
    model = hashlib.sha256(b"".join(files.values())).hexdigest()[:16]
    rows = [{"model": model, "name": name, "data": data} for name, data in files.items()]
    db.table("model_files").insert_all(rows, ignore=True)
    return model


def folder_of(store: Store, model: str) -> Path | None:
    """Lay the model's files out for loading. The bundled model has no folder of this kind."""
    if model == BUNDLED:
        return None
    with store.read() as db:
        files = dict(db.execute("SELECT name, data FROM model_files WHERE model = ?", [model]))
    folder = store.folder / "models" / model
    make_private_folder(folder.parent)
    make_private_folder(folder)
    with taking_turns(store.folder, "models"):
        for name in FILES:
            if not (folder / name).is_file() or (folder / name).read_bytes() != files[name]:
                write_private(folder / name, files[name])
    return folder
