"""The commands' contract: keys, outcomes and exit statuses, with the real models."""

import json
import os
import subprocess
import sys

import pytest

from irisdesk.cli.main import main
from irisdesk.formats.images import encode_png
from irisdesk.station import engine
from irisdesk.synthetic.eye import draw_both_eyes, draw_eye


@pytest.fixture(scope="session")
def eyes(tmp_path_factory):
    """`eyes / "2-1.png"` is shot 1 of eye 2."""
    folder = tmp_path_factory.mktemp("eyes é")
    for identity in range(1, 5):
        for shot in range(2):
            (folder / f"{identity}-{shot}.png").write_bytes(encode_png(draw_eye(identity, shot).image.pixels))
    (folder / "both.png").write_bytes(encode_png(draw_both_eyes(1, 2, 3)[0].image.pixels))
    (folder / "empty.png").touch()
    return folder


@pytest.fixture
def run(monkeypatch, capsys, tmp_path, eyes, recognizer):
    """Run a command in a new gallery, from the folder of eyes, and give its status and its lines."""
    monkeypatch.setattr(engine, "Recognizer", lambda *_: recognizer)
    monkeypatch.chdir(eyes)
    given = {"GALLERY": tmp_path / "gallery", "USER": "sam", "PASSWORD": "correct horse"}
    for name, value in {**given, "BACKUP_PASSWORD": "correct horse", "NEW_PASSWORD": "another one"}.items():
        monkeypatch.setenv(f"IRISDESK_{name}", str(value))

    def run(words, *more):
        monkeypatch.setattr(sys, "argv", ["irisdesk", *words.split(), *map(str, more)])
        with pytest.raises(SystemExit) as exit:
            main()
        out, run.error = capsys.readouterr()
        assert "Traceback" not in run.error
        return exit.value.code, [json.loads(line) if "--json" in words else line for line in out.splitlines()]

    run.recovery_key = run("init --json")[1][0]["recovery_key"]
    return run


def brief(result, *keys):
    status, lines = result
    return status, [tuple(line[key] for key in keys) for line in lines]


def test_enrolling(run):
    def enroll(words):
        return brief(run(f"enroll --json --consent {words}"), "person", "outcome", "duplicate_of")

    line = {"person": "A", "outcome": "enrolled", "duplicate_of": None, "reason": None}
    assert run("enroll --json --consent --id A --name Ann --left 1-0.png --right 2-0.png") == (0, [line])
    assert enroll("--id A 1-1.png") == (0, [("A", "already_enrolled", None)])
    assert enroll("--id A 3-0.png") == (1, [("A", "refused", None)])
    assert enroll("--id B --left 2-1.png") == (1, [("B", "duplicate", "A")])
    assert enroll("--id B 1-0.png 3-0.png 4-0.png") == (1, [("B", "refused", None)])
    assert enroll("--id B empty.png absent.png") == (1, [("B", "unreadable", None)])
    status, [line] = run("enroll --json --consent --id B 3-0.png empty.png 4-0.png 3-1.png")
    assert (status, line["outcome"], "empty.png" in line["reason"]) == (0, "enrolled", True)
    assert brief(run("people --json"), "person", "name") == (0, [("A", "Ann"), ("B", None)])


def test_identifying_and_verifying(run):
    assert run("enroll --consent --id A both.png") == (0, ["A: enrolled."])
    expected = [
        ("./1-1.png", "match", "A"),
        ("empty.png", "unreadable", None),
        ("3-0.png", "no_match", None),
        ("both.png", "match", "A"),
    ]
    for command in ("identify", "verify --id A"):
        status, lines = run(f"{command} --json ./1-1.png empty.png 3-0.png both.png")
        assert brief((status, lines), "image", "outcome", "person") == (1, expected)
        assert lines[0]["score"] > lines[2]["score"]
        assert (lines[0]["reason"], lines[1]["score"], bool(lines[1]["reason"])) == (None, None, True)
        assert run(f"{command} 2-1.png")[0] == 0
    assert len(run("identify --json .")[1]) == 10


def test_a_folder_without_images_does_not_stop_a_batch(run, tmp_path):
    (tmp_path / "none").mkdir()
    assert brief(run("enroll --json --consent --id A 1-0.png", tmp_path / "none"), "outcome") == (
        0,
        [("enrolled",)],
    )
    result = run("identify --json", tmp_path / "none", "1-1.png")
    assert brief(result, "outcome", "reason") == (
        1,
        [("unreadable", "The folder holds no images."), ("match", None)],
    )
    assert run("identify --json", tmp_path / "none") == (2, [])


def test_evaluate_prints_its_report_as_one_line(run, eyes, tmp_path):
    rows = [f"{eyes}/{identity}-{shot}.png,{identity}" for identity in (1, 2) for shot in (0, 1)]
    (tmp_path / "list.csv").write_text("\n".join(["path,person", *rows]), "utf-8")
    result = run("evaluate --json", tmp_path / "list.csv", "--out", tmp_path)
    assert result == (0, [json.loads((tmp_path / "report.json").read_bytes())])


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("enroll --id A 1-0.png", "--consent"),
        ("enroll --consent 1-0.png", "--id"),
        ("enroll --consent --id A", "at least one image"),
        ("enroll --consent --id A --from list.csv", "not both"),
        ("enroll --consent --from absent.csv", "absent.csv"),
        ("verify --id nobody empty.png", "Nobody is enrolled with the ID nobody"),
        ("erase --id nobody", "nobody"),
        ("people --user nobody", "wrong"),
        ("people --gallery absent", "no gallery"),
        ("--gallery absent people", "no gallery"),
        ("people --password secret", "No such option"),
        ("init", "already"),
        ("import 1-0.png", "not an IrisDesk backup"),
    ],
)
def test_a_command_that_cannot_run_says_why_with_status_2(run, words, said):
    assert run(f"{words} --json") == (2, [])
    assert said in run.error


def test_with_no_password_and_no_terminal_it_does_not_wait(run, monkeypatch):
    monkeypatch.delenv("IRISDESK_PASSWORD")
    assert (run("people")[0], "IRISDESK_PASSWORD" in run.error) == (2, True)


def test_a_manifest_reports_each_failure_and_can_be_run_again(run, eyes, tmp_path):
    rows = [
        "1-0.png;Z;L;Zoë",
        "3-0.png;B;;",
        "2-0.png;Z;R;",
        "1-1.png;C;;",
        "4-0.png;;;",
        "3-1.png;B;sideways;",
    ]
    rows += ["4-0.png;D;;Dee", "4-1.png;D;;Don", "4-1.png;b;;"]
    manifest = tmp_path / "list.csv"
    manifest.write_text("\n".join(["Path;Person;Eye;Name", *(f"{eyes}/{row}" for row in rows)]), "utf-8-sig")
    for done in ("enrolled", "already_enrolled"):
        status, lines = run("enroll --json --consent --from", manifest)
        expected = [
            ("Z", done),
            ("B", done),
            ("C", "duplicate"),
            (None, "refused"),
            ("D", "refused"),
            ("b", "refused"),
        ]
        assert brief((status, lines), "person", "outcome") == (1, expected)
        assert ("Line 7" in lines[1]["reason"], "Line 6" in lines[3]["reason"]) == (True, True)


@pytest.mark.parametrize("format", ["", "--iso"])
def test_an_export_is_read_back(run, tmp_path, format):
    run("enroll --consent both.png --name", '=Zoë, "Z"', "--id", "../0007")
    run("enroll --consent --id CON --left 3-0.png")
    assert run(f"export {format}", tmp_path / "out")[0] == 0
    assert run("export", tmp_path / "out")[0] == 2
    before = brief(run("people --json"), "person", "name")
    os.environ["IRISDESK_GALLERY"] = str(tmp_path / "second")
    run("init")
    assert run("enroll --consent --from", tmp_path / "out" / "manifest.csv")[0] == 0
    assert brief(run("people --json"), "person", "name") == before
    assert brief(run("identify --json 1-1.png 2-1.png"), "person") == (0, [("../0007",)] * 2)


def test_backup_erase_restore_import_and_check(run, tmp_path):
    file, new = tmp_path / "copy", tmp_path / "new"
    run("enroll --consent --id A 1-0.png")
    run("enroll --consent --id B 2-0.png")
    assert run("backup", file)[0] == run("erase --id A")[0] == run("import", file)[0] == 0
    assert (run("restore", file)[0], run("restore --replace", file)[0]) == (2, 0)
    assert brief(run("people --json"), "person") == (0, [("B",)])
    assert run("check") == (0, ["The gallery is sound."])
    assert run("audit", tmp_path / "log.csv")[0] == run("model")[0] == 0

    os.environ["IRISDESK_BACKUP_PASSWORD"] = run.recovery_key
    assert run("restore", file, "--gallery", new)[0] == 0
    assert brief(run("people --json --gallery", new), "person") == (0, [("A",), ("B",)])
    (new / "gallery.db").write_bytes((new / "gallery.db").read_bytes()[:100_000])
    status, [finding] = run("check --json --gallery", new)
    assert (status, "restore" in finding["advice"]) == (1, True)


def test_accounts(run, monkeypatch):
    assert run("account add olga --json") == (0, [{"user": "olga", "outcome": "added"}])
    assert run("account password --json") == (0, [{"user": "sam", "outcome": "changed"}])
    assert run("account list")[0] == 2
    monkeypatch.setenv("IRISDESK_PASSWORD", "another one")
    assert run("account list --user olga")[0] == 2
    monkeypatch.setenv("IRISDESK_RECOVERY_KEY", run.recovery_key)
    assert run("recover --user olga --json") == (0, [{"user": "olga", "outcome": "recovered"}])
    assert run("account remove sam --user olga --json") == (0, [{"user": "sam", "outcome": "removed"}])
    assert run("account list --json --user olga") == (0, [{"user": "olga", "role": "supervisor"}])


def test_names_stay_text_on_a_console_that_lacks_their_letters(run):
    run("enroll --consent --id A 1-0.png --name", "[bold]李[/bold]")
    command, narrow = (
        [sys.executable, "-m", "irisdesk", "people"],
        {**os.environ, "PYTHONIOENCODING": "cp1252"},
    )
    assert (
        b"[bold]\\u674e[/bold]" in subprocess.run(command, env=narrow, capture_output=True, check=True).stdout
    )


def test_help_and_the_package_load_no_heavy_library():
    code = "import sys, irisdesk.cli.main; print(*{'numpy', 'PySide6', 'sqlite_utils'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""
