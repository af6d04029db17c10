"""irisdesk train"""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from irisdesk.cli.output import progress, say
from irisdesk.domain.errors import IrisDeskError

app = typer.Typer(help="Make models from labelled images.", no_args_is_help=True)

Manifest = Annotated[Path, typer.Argument(help="A manifest, or a folder with a folder for each person.")]
Manifests = Annotated[
    list[Path], typer.Argument(help="One manifest for each sensor. Test splits are left out.")
]
Out = Annotated[
    Path, typer.Option(metavar="DIR", help="Where the result goes. An interrupted run resumes here.")
]
Models = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The models to start from, if not the bundled.")
]
FineTune = Annotated[
    bool, typer.Option("--fine-tune", help="Start from the trained weights, not from nothing.")
]
Steps = Annotated[int, typer.Option(min=1, help="How many batches to train on.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result on one machine.")]


@app.command()
def segmenter(
    manifests: Manifests,
    out: Out,
    models: Models = None,
    fine_tune: FineTune = False,
    steps: Steps = 4000,
    seed: Seed = 0,
) -> None:
    """Train the segmenter on images with circles or masks."""
    _require_torch()
    from irisdesk.training.loop import Run
    from irisdesk.training.recipes import build_segmenter

    with progress("Reading, then training") as job:
        build_segmenter(manifests, Run(out, steps, seed, job), models, fine_tune)
    say(f"The models are in {out}.")


@app.command()
def encoder(
    manifests: Manifests,
    out: Out,
    models: Models = None,
    fine_tune: FineTune = False,
    steps: Steps = 4000,
    seed: Seed = 0,
    architecture: Annotated[str, typer.Option(help="mini-vgg, uninet, dilated or positional.")] = "mini-vgg",
) -> None:
    """Train the encoder on several images of each eye, and calibrate it on people kept aside."""
    _require_torch()
    from irisdesk.station.thresholds import verify_threshold
    from irisdesk.training.loop import Run
    from irisdesk.training.recipes import build_encoder

    with progress("Segmenting, then training") as job:
        calibration = build_encoder(manifests, Run(out, steps, seed, job), models, fine_tune, architecture)
    say(f"The models are in {out}. Their one-to-one threshold is {verify_threshold(calibration):.3f}.")


@app.command()
def periocular(
    manifests: Manifests, out: Out, models: Models = None, steps: Steps = 3000, seed: Seed = 0
) -> None:
    """Train the network on the region round the eye, which also tells left from right."""
    _require_torch()
    from irisdesk.domain.bundled import MODELS
    from irisdesk.recognition.segmenter import NetworkSegmenter
    from irisdesk.training.loop import Run
    from irisdesk.training.periocular import train_periocular

    with progress("Segmenting, then training") as job:
        train_periocular(manifests, Run(out, steps, seed, job), NetworkSegmenter(models or MODELS))
    say(f"The model is in {out}.")


@app.command()
def labels(
    manifest: Manifest,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the new manifest and its masks go.")],
    models: Models = None,
) -> None:
    """Model-label circles and masks for the segmenter, keeping those that same-eye matching confirms."""
    from irisdesk.training.labels import label_with_model

    with progress("Labelling") as job:
        kept, seen = label_with_model(manifest, out, models, job)
    say(f"{out / 'manifest.csv'} holds {kept:,} of {seen:,} images, model-labelled.")


@app.command()
def paper(manifest: Manifest, out: Out, steps: Steps = 400, seed: Seed = 0) -> None:
    """Run the published softmax Mini-VGG on its own 80/20 split of every row, beside the station's encoder."""
    _require_torch()
    from irisdesk.recognition.recognizer import Recognizer
    from irisdesk.training.loop import Run
    from irisdesk.training.paper import run_paper
    from irisdesk.training.paper_report import write_report

    with progress("Unwrapping, then training") as job:
        result = run_paper(manifest, Run(out, steps, seed, job), Recognizer())
    for label, value in {**write_report(result, out), "Curves and confusion": out / "paper.png"}.items():
        say(f"{label:<23}{value}")


def _require_torch() -> None:
    if not all(map(find_spec, ("torch", "onnx"))):
        raise IrisDeskError(
            "Training needs PyTorch, which is not installed. With Python 3.11 or later, run "
            'pip install ".[train]" in a copy of IrisDesk\'s source, and train there. '
            "A supervisor can install the resulting folder in this program."
        )
