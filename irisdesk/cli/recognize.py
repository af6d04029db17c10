"""irisdesk enroll, identify and verify"""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from irisdesk.cli.access import GalleryOption, IdOption, UserOption, sign_in
from irisdesk.cli.output import JsonOption, finish, progress, report, say
from irisdesk.domain.errors import BadInputError

if TYPE_CHECKING:
    from irisdesk.domain.decision import Decision
    from irisdesk.domain.enrollment import EnrollResult

Images = Annotated[list[str], typer.Argument(metavar="IMAGE", help="Image files, or folders of them.")]


def enroll(
    images: Annotated[
        list[Path] | None,
        typer.Argument(metavar="IMAGE", help="Images of either eye, which are sorted by matching."),
    ] = None,
    consent: Annotated[
        bool, typer.Option("--consent", help="Affirm that each person agreed to the site's consent text.")
    ] = False,
    id: Annotated[str | None, typer.Option("--id", metavar="ID", help="The person's ID.")] = None,
    name: Annotated[str, typer.Option(metavar="TEXT", help="The person's name.")] = "",
    left: Annotated[list[Path] | None, typer.Option(metavar="IMAGE", help="The person's left eye.")] = None,
    right: Annotated[list[Path] | None, typer.Option(metavar="IMAGE", help="The person's right eye.")] = None,
    source: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="MANIFEST", help="A manifest, or a folder with a folder for each person."
        ),
    ] = None,
    split: Annotated[str | None, typer.Option(metavar="NAME", help="Only the rows of this split.")] = None,
    gallery: GalleryOption = None,
    user: UserOption = None,
    as_json: JsonOption = False,
) -> None:
    """Enroll one person, or everyone in a manifest."""
    if not consent:
        raise BadInputError("Enrolling needs each person's consent. Once you have it, add --consent.")
    if source and (id is not None or name or images or left or right):
        raise BadInputError("Give either --from, or --id with images, but not both.")
    if not source and (id is None or split):
        raise BadInputError("Give --id with images, or --from with a manifest. --split goes with --from.")
    with sign_in(gallery, user, searching=True) as station, progress("Enrolling") as job:
        if source:
            _print_results(station.files.enroll_all(station.files.plan(source, split), job), as_json)
        else:
            _print_results(
                [station.files.enroll(id or "", images or [], name, left or [], right or [])], as_json
            )


def identify(
    images: Images, gallery: GalleryOption = None, user: UserOption = None, as_json: JsonOption = False
) -> None:
    """Say whose eye each image shows."""
    _decide(images, None, gallery, user, as_json)


def verify(
    images: Images,
    id: IdOption,
    gallery: GalleryOption = None,
    user: UserOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say whether each image shows this person's eye."""
    _decide(images, id, gallery, user, as_json)


def _print_results(results: Iterable["EnrollResult"], as_json: bool) -> None:
    outcomes: Counter[str] = Counter()
    all_ok = True
    for result in results:
        line = {
            "person": result.id or None,
            "outcome": result.outcome.value,
            "duplicate_of": result.duplicates[0].person.id if result.duplicates else None,
            "reason": result.reason,
        }
        words = result.outcome.replace("_", " ")
        report(as_json, line, f"{result.id or '(no ID)'}: {words}. {result.reason or ''}".rstrip())
        outcomes[words] += 1
        all_ok &= result.ok
    _sum_up(outcomes, as_json)
    finish(all_ok)


def _decide(images: list[str], id: str | None, gallery: Path | None, user: str | None, as_json: bool) -> None:
    as_given = {Path(image): image for image in images}
    outcomes: Counter[str] = Counter()
    with sign_in(gallery, user, searching=True) as station, progress("Matching") as job:
        for path, decision in station.files.decide_all(images, id, job):
            image = as_given.get(path, str(path))
            report(as_json, {"image": image, **_keys(decision)}, f"{image}: {_words(decision)}")
            outcomes[decision.outcome.replace("_", " ")] += 1
    _sum_up(outcomes, as_json)
    finish(set(outcomes) <= {"match"})


def _keys(decision: "Decision") -> dict[str, object]:
    return {
        "outcome": decision.outcome.value,
        "person": decision.person.id if decision.person else None,
        "score": None if decision.score is None else round(decision.score, 4),
        "reason": decision.reason,
        "threshold": None if decision.threshold is None else round(decision.threshold, 4),
        "strength": decision.strength,
        "support": round(decision.match.support, 4) if decision.match else None,
        "candidates": [person.id for person in decision.candidates],
        "notes": decision.notes,
    }


def _words(decision: "Decision") -> str:
    if decision.person and decision.strength:
        who = f"{decision.person.id} ({decision.person.name})" if decision.person.name else decision.person.id
        verdict = f"match, {who}. {decision.strength.words}, score {decision.score:.3f}."
    elif decision.candidates:
        verdict = f"not named. {decision.reason}"
    else:
        verdict = f"{'no match' if decision.outcome == 'no_match' else 'could not read'}. {decision.reason}"
    return " ".join([verdict, *decision.notes])


def _sum_up(outcomes: Counter[str], as_json: bool) -> None:
    if outcomes.total() > 1 and not as_json:
        say(f"In all: {', '.join(f'{count:,} {words}' for words, count in outcomes.most_common())}.")
