"""irisdesk evaluate"""

from pathlib import Path
from typing import Annotated

import typer

from irisdesk.cli.output import JsonOption, emit, finish, progress, say, warn
from irisdesk.station.loading import load_matcher_for_command, loading


def evaluate(
    manifest: Annotated[Path, typer.Argument(help="A manifest, or a folder with a folder for each person.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the report and the scores go.")],
    split: Annotated[str | None, typer.Option(metavar="NAME", help="Only the rows of this split.")] = None,
    encoder: Annotated[str, typer.Option(metavar="NAME", help="mini-vgg or iriscode.")] = "mini-vgg",
    segmenter: Annotated[str, typer.Option(metavar="NAME", help="network or hough.")] = "network",
    models: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Models to use in place of the bundled ones.")
    ] = None,
    periocular: Annotated[
        bool,
        typer.Option(
            "--periocular", help="Fuse the region round the eye into every score, unlike the station."
        ),
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Measure error rates on labelled images, and write a report."""
    with loading():
        from irisdesk.evaluation import report
        from irisdesk.recognition.recognizer import Recognizer

        load_matcher_for_command()
    recognizer = Recognizer(models, segmenter, encoder)
    with progress("Evaluating") as job:
        figures = report.evaluate(manifest, out, recognizer, split, job, periocular)

    failures, segmentation = figures["acquisition"]["failures"], figures["segmentation"]
    site, headline = figures["default_thresholds"]["site"], report.headline(figures)
    lines = {"Images": f"{figures['images']:,} of {figures['eyes']:,} eyes", "Unreadable": failures}
    iris_alone = figures["periocular"]["iris_alone"]
    if headline:
        caveat = "" if headline["resolved"] else "; too few pairs to reach that FMR"
        lines[f"Pairs missed at FMR {headline['fmr']:g}"] = f"{headline['fnmr']}{caveat}"
        lines["  most occluded fifth"] = figures["most_occluded_fifth"]
        if periocular:
            lines["  that fifth, iris alone"] = iris_alone["most_occluded_fifth"]
        lines["Equal error rate"] = f"{figures['pairs']['eer']:.2%}"
    if site["misses"].total:
        lines[f"Pairs missed at {site['eyes']:,} eyes"] = site["misses"]
        lines["  by the iris alone"] = iris_alone["site_misses"]
    lines["False matches, one to one"] = figures["default_thresholds"]["verify"]["false_matches"]
    if figures["duplicate_check"]:
        lines["Duplicates that slip past"] = figures["duplicate_check"]["both_read"]["slipped"]
    if segmentation["masks"]:
        lines["Segmentation error"] = f"{segmentation['error']:.2%}"
    lines["Report"] = out / "report.html"
    if as_json:
        emit({key: report.as_plain(value) for key, value in figures.items()})
    else:
        for label, value in lines.items():
            say(f"{label:<29}{value}")
    if segmentation["bad_masks"]:
        warn(f"Masks left out: {len(segmentation['bad_masks'])}. The first is {segmentation['bad_masks'][0]}")
    finish(not failures.count)
