"""irisdesk segment"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from irisdesk.cli.output import JsonOption, emit, finish, progress, say
from irisdesk.station.loading import loading

if TYPE_CHECKING:
    from irisdesk.inspection.segmenting import Segmented, SegmentedEye


def segment(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE", help="Image files, or folders of them.")],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Write masks, annotated pictures, measures and a contact sheet here."
        ),
    ] = None,
    segmenter: Annotated[str, typer.Option(metavar="NAME", help="network or hough.")] = "network",
    models: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Models to use in place of the bundled ones.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Find the pupil, the iris and the eyelids in each image. It needs no gallery."""
    with loading():
        from irisdesk.inspection.exports import MEASURES_FILE, SHEET_FILE
        from irisdesk.inspection.segmenting import files_to_segment, segment_files
        from irisdesk.recognition.recognizer import Recognizer

    files = files_to_segment(images, Recognizer(models, segmenter), out)
    total, readable = len(files.items), 0
    with progress("Segmenting") as job:
        for done, result in enumerate(segment_files(files, out), 1):
            readable += not result.eye.reason
            if as_json:
                emit(
                    {
                        "image": str(result.path),
                        **_keys(result.eye),
                        "other": result.other and _keys(result.other),
                    }
                )
            else:
                say(_line(result))
            job.step(done, total)
    if not as_json:
        say(f"{readable:,} of {total:,} readable.")
        if out:
            say(f"Contact sheet: {out / SHEET_FILE}\nMeasures: {out / MEASURES_FILE}")
    finish(readable == total)


def _keys(eye: "SegmentedEye") -> dict[str, object]:
    pupil, iris = (getattr(eye.circles, part, None) for part in ("pupil", "iris"))
    return {
        "pupil": pupil and [round(float(value), 2) for value in (pupil.x, pupil.y, pupil.r)],
        "iris": iris and [round(float(value), 2) for value in (iris.x, iris.y, iris.r)],
        "mask": eye.mask and str(eye.mask),
        "quality": None if eye.quality is None else round(eye.quality, 1),
        "reason": eye.reason,
        "warning": eye.warning,
        "side": None if eye.side == "unknown" else eye.side.value,
    }


def _line(result: "Segmented") -> str:
    if result.other is None:
        return f"{result.path}: {_words(result.eye)}"
    return "\n".join(f"{result.path}, {eye.side} eye: {_words(eye)}" for eye in (result.eye, result.other))


def _words(eye: "SegmentedEye") -> str:
    if eye.reason or not eye.circles:
        return f"could not read. {eye.reason}"
    circles = {"pupil": eye.circles.pupil, "iris": eye.circles.iris}
    found = ", ".join(f"{name} ({c.x:.0f}, {c.y:.0f}) r {c.r:.0f}" for name, c in circles.items())
    return f"{found}, quality {eye.quality:.0f}. {eye.warning or ''}".rstrip()
