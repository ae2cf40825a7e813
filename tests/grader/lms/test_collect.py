import io
import json
import os
import shutil
import stat
import subprocess
import zipfile

import pytest

from grader._lms import downloads
from tests.grader.lms.helpers import tree, work, worksheet, zipped

CANVAS = "Student,ID,SIS User ID,SIS Login ID\nAna,41,ana,a\nBia,42,bia,b\nWei,43,wei,w\n"


@pytest.fixture
def collect(gabarito, course, tmp_path):
    def run(source, *options, assignment="hw", expect=0):
        path = zipped(tmp_path / "download.zip", source) if isinstance(source, dict) else source
        done = gabarito("collect", assignment, path, *options, "--json", cwd=course.root, expect=expect)
        return done.err if expect else done.json

    return run


@pytest.fixture
def on_canvas(gabarito, course, tmp_path):
    (tmp_path / "canvas.csv").write_text(CANVAS)
    gabarito("roster", "import", tmp_path / "canvas.csv", cwd=course.root)


def handed_in(course, name="hw.ipynb"):
    return {path.parts[-3]: path.read_bytes() for path in course.root.glob(f"submitted/*/*/{name}")}


def reasons(report):
    return {each["file"]: each["reason"] for each in report["unplaced"]}


def folder(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return root


def test_canvas_ids_decide_and_the_highest_file_id_is_the_latest(collect, course, on_canvas):
    report = collect(
        {
            "limaana_LATE_41_902_hw-1.ipynb": work(course, "ana", "second"),
            "limaana_41_99_hw.ipynb": work(course, "ana", "first"),
            "j├®ssica_name_42_903_hw_43_1_x.ipynb": work(course, "wei", "copied"),
            "张伟_43_904_notes.pdf": b"%PDF",
            "stranger_77_905_hw.ipynb": work(course, "ana", "stranger"),
            "__MACOSX/._limaana_41_999_hw.ipynb": b"\0",
        }
    )
    assert handed_in(course) == {"ana": work(course, "ana", "second"), "bia": work(course, "wei", "copied")}
    assert work(course, "ana", "first") in [path.read_bytes() for path in course.root.glob("history/ana/hw/*/*")]
    assert handed_in(course, "notes.pdf") == {"wei": b"%PDF"}
    assert handed_in(course, "timestamp.txt") == {}, "a zip's own times are those of the download"
    notes = {each["student"]: " ".join(each["notes"]) for each in report["collected"]}
    assert "Canvas says late" in notes["ana"] and "issued to wei" in notes["bia"] and "no notebook" in notes["wei"]
    assert {each["outcome"] for each in report["collected"]} == {"new"}
    assert list(reasons(report)) == ["stranger_77_905_hw.ipynb"]


def test_an_old_canvas_zip_does_not_undo_a_resubmission(collect, course, on_canvas):
    collect({"a_41_20_hw.ipynb": work(course, "ana", "new")})
    assert collect({"a_41_10_hw.ipynb": work(course, "ana", "old")})["collected"][0]["outcome"] == "earlier"
    assert "earlier hand-in of ana stays" in reasons(collect({"a_41_30_oops.pdf": b"%PDF"}))["a_41_30_oops.pdf"]
    assert handed_in(course) == {"ana": work(course, "ana", "new")}


def test_moodle_without_a_worksheet_goes_by_variant_and_never_by_name(collect, course):
    report = collect(
        {
            "Bia_501_assignsubmission_file/qualquer (2).ipynb.txt": work(course, "ana").decode().encode("utf-16"),
            "Ana_502_assignsubmission_file_/hw.ipynb": b"{}",
            "Wei_503_assignsubmission_file_hw.ipynb": work(course, "wei", "own"),
            "Davi_504_assignsubmission_file_hw.ipynb": work(course, "wei", "copy"),
        }
    )
    assert list(handed_in(course)) == ["ana"]
    assert len(reasons(report)) == 3 and all("--worksheet" in reason for reason in reasons(report).values())
    assert report["missing"] == ["bia", "wei"]


def test_the_worksheet_gives_senders_and_times_even_to_a_fresh_clone(collect, course, tmp_path):
    files = {
        "x_501_assignsubmission_file/hw.ipynb": work(course, "ana"),
        "x_501_assignsubmission_file/timestamp.txt": b"2001-01-01 00:00:00.000000 UTC",
        "x_502_assignsubmission_file/hw.ipynb": work(course, "ana", "copy"),
    }
    rows = (501, "ana@uni.example", "sexta-feira, 5 mar. 2027, 23:30"), (502, "BIA@uni.example", "-")
    sheet = worksheet(tmp_path / "Notas-download.csv", *rows)
    collect(files)
    stamps = {"ana": b"2027-03-06 02:30:00.000000 UTC"}
    assert handed_in(course, "timestamp.txt") == stamps
    assert handed_in(course)["bia"] == work(course, "ana", "copy")
    before = tree(course.root)
    assert {each["outcome"] for each in collect(files)["collected"]} == {"unchanged"}
    assert tree(course.root) == before
    sheet.unlink()
    shutil.rmtree(course.root / "submitted"), shutil.rmtree(course.root / "history")
    collect(files)
    assert handed_in(course, "timestamp.txt") == stamps
    collect({"x_501_assignsubmission_file/hw.ipynb": work(course, "ana", "later")})
    assert handed_in(course, "timestamp.txt") == {}, "new work does not inherit the old time"


def test_a_zip_and_a_worksheet_of_different_days(collect, course, tmp_path):
    first, second = ({". Ana_501_assignsubmission_file/hw.ipynb": work(course, "ana", mark)} for mark in "12")
    for files, day in ((first, 5), (second, 6)):
        rows = (501, "ana@uni.example", f"2027-03-0{day} 10:00"), (502, "bia@uni.example", "2027-03-06 11:00")
        worksheet(tmp_path / "download.csv", *rows)
        collect(files)
    report = collect(first)
    assert handed_in(course) == {"ana": work(course, "ana", "2")}
    assert handed_in(course, "timestamp.txt") == {"ana": b"2027-03-06 13:00:00.000000 UTC"}
    assert list(reasons(report).values()) == ["it says that bia handed in, but nothing was collected"]


def test_a_worksheet_beside_the_download_is_never_passed_over(collect, course, tmp_path):
    inbox = folder(tmp_path / "hw", {"x_501_assignsubmission_file/hw.ipynb": work(course, "ana")})
    sheet = worksheet(tmp_path / "Notas-hw.csv", (501, "ana@uni.example", "2027-03-05 10:00"))
    assert collect(inbox)["collected"][0]["when"] == "2027-03-05 13:00:00+00:00"
    shutil.copy(sheet, tmp_path / "Old-hw.csv")
    assert "could both be" in collect(inbox, expect=2)
    (tmp_path / "hw.csv").write_bytes(sheet.read_bytes() + b'Participante502,"Bia\n\n')
    assert "never closes" in collect(inbox, expect=2)


def test_a_worksheet_reveals_a_notebook_that_its_owner_did_not_send(collect, course, tmp_path):
    files = {"x_502_assignsubmission_file/hw.ipynb": work(course, "ana")}
    collect(files)
    report = collect(files, "--worksheet", worksheet(tmp_path / "sheet.csv", (502, "bia@uni.example", "-")))
    assert "under ana" in " ".join(report["collected"][0]["notes"])


@pytest.mark.parametrize(("git", "chosen"), [(None, "a"), (".git", "z"), ("inbox/ana/.git", "hw")])
def test_the_dates_of_files_that_git_wrote_choose_nothing(collect, course, tmp_path, git, chosen):
    inbox = folder(tmp_path / "inbox", {f"ana/{name}.ipynb": work(course, "ana", name) for name in ("a", "hw", "z")})
    os.utime(inbox / "ana" / "a.ipynb", (2e9, 2e9))
    if git:
        (tmp_path / git).mkdir()
    collect(inbox)
    assert handed_in(course) == {"ana": work(course, "ana", chosen)}


def test_another_assignments_download_is_not_taken(collect, course, on_canvas, tmp_path):
    report = collect({"a_41_1_hw.ipynb": work(course, "ana", assignment="other")})
    assert "notebook of other" in reasons(report)["a_41_1_hw.ipynb"]
    sheet = worksheet(tmp_path / "sheet.csv", (501, "ana@uni.example", "-"))
    collect({"readme.txt": b""}, "--worksheet", sheet, assignment="other")
    assert "worksheet of other" in collect({"readme.txt": b""}, "--worksheet", sheet, expect=2)
    assert handed_in(course) == {}


def test_a_folder_of_notebooks(collect, course, tmp_path):
    files = {
        "hw.ipynb": work(course, "ana", "first"),
        "hw (1).ipynb": work(course, "ana", "second"),
        "hw (2).ipynb": course.handout("ana", "hw").read_bytes(),
        "wei/hw/hw.ipynb": b"{} with no variant",
        "wei/hw/timestamp.txt": b"2027-03-01 10:00:00.000000 UTC",
        "Bia Reis.ipynb": b"{}",
        ".ipynb_checkpoints/hw-checkpoint.ipynb": work(course, "bia"),
    }
    inbox = folder(tmp_path / "inbox", files)
    (inbox / "bia.ipynb").symlink_to(course.solution("bia", "hw"))
    report = collect(inbox)
    assert handed_in(course) == {"ana": files["hw (1).ipynb"], "wei": files["wei/hw/hw.ipynb"]}
    assert handed_in(course, "timestamp.txt") == {"wei": files["wei/hw/timestamp.txt"]}
    assert sorted(reasons(report)) == ["Bia Reis.ipynb", "bia.ipynb"]
    before = tree(course.root)
    collect(inbox)
    assert tree(course.root) == before


def test_names_that_only_look_like_canvas(collect, course):
    collect({f"hw_2027_03_{student}.ipynb": work(course, student) for student in ("ana", "bia")})
    assert handed_in(course) == {student: work(course, student) for student in ("ana", "bia")}


def test_a_repository_has_the_time_of_its_notebooks_last_commit(collect, course, tmp_path):
    clone = tmp_path / "clones" / "octocat"

    def commit(files, date):
        environment = os.environ | {"GIT_COMMITTER_DATE": date, "GIT_CONFIG_GLOBAL": os.devnull}
        for step in ("init -q", "add .", "-c user.name=s -c user.email=s@uni.example commit -qm work"):
            subprocess.run(["git", *step.split()], cwd=folder(clone, files), env=environment, check=True)

    both = {"work/hw.ipynb": work(course, "bia"), "other.ipynb": work(course, "bia", assignment="other")}
    commit(both | {"work/timestamp.txt": b"2001-01-01"}, "2027-03-05T20:00:00-03:00")
    commit({"README.md": b"later"}, "2027-04-01T00:00:00Z")
    collect(clone.parent)
    assert {name: content for name, (content, _) in tree(course.submitted("bia", "hw")).items()} == {
        "hw.ipynb": work(course, "bia"),
        "timestamp.txt": b"2027-03-05 23:00:00.000000 UTC",
    }


def test_a_students_own_zip_is_opened_and_a_bad_one_stops_nobody_else(collect, course, on_canvas):
    good, bad = (zipped(io.BytesIO(), {name: work(course, "ana")}).getvalue() for name in ("hw/a.ipynb", "../a.ipynb"))
    report = collect({"a_41_1_work.zip": good, "b_42_2_work.zip": bad})
    assert handed_in(course) == {"ana": work(course, "ana")}
    assert "points outside" in reasons(report)["b_42_2_work.zip"]


def test_another_tools_assignment_keeps_its_notebooks_and_data(collect, course, on_canvas):
    (course.root / "source" / "ps1").mkdir()
    collect({"a_41_1_p1.ipynb": b"1", "a_41_2_p2.ipynb": b"2", "a_41_3_data.csv": b"3"}, assignment="ps1")
    assert sorted(tree(course.submitted("ana", "ps1"))) == ["data.csv", "p1.ipynb", "p2.ipynb"]


def link():
    member = zipfile.ZipInfo("link.ipynb")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    ("member", "limit", "cause"),
    [
        *((name, None, "points outside") for name in ("../x.ipynb", "a/../../x", "/x.ipynb", "..\\x", "C:\\x.ipynb")),
        (link(), None, "is a link"),
        ("d/" * 30 + "x", None, "folders deep"),
        ("x", ("MAX_FILES", 1), "holds over"),
        ("x", ("MAX_TOTAL_BYTES", 100), "holds over"),
        ("x", ("MAX_FILE_BYTES", 100), "is over"),
    ],
)
def test_a_bad_archive_is_refused_whole(collect, course, monkeypatch, member, limit, cause):
    if limit:
        monkeypatch.setattr(downloads, *limit)
    before = tree(course.root)
    assert cause in collect({"ana.ipynb": work(course, "ana"), member: b"x"}, expect=2)
    assert tree(course.root) == before


def test_an_archive_that_is_mostly_air_is_refused(collect, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_FILE_BYTES", 600_000)
    assert "times its size" in collect({"a": bytes(500_000), "b": bytes(500_000)}, expect=2)


def test_a_damaged_download_stores_nothing(collect, course, on_canvas, tmp_path):
    path = tmp_path / "stored.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a_41_1_hw.ipynb", work(course, "ana"))
        archive.writestr("b_42_2_notes.txt", b"some notes")
    whole = path.read_bytes()
    for content, cause in ((whole.replace(b"some notes", b"some motes"), "damaged"), (whole[:-40], "not a whole zip")):
        path.write_bytes(content)
        assert cause in collect(path, expect=2)
    assert handed_in(course) == {}


def test_bad_usage(collect, course, tmp_path):
    assert all("the course itself" in collect(path, expect=2) for path in (course.root, tmp_path))
    assert len(collect({f"a_1_{'9' * 5000}_hw.ipynb": b"{}"})["unplaced"]) == 1
    assert "has: hw, other" in collect({"a": b""}, assignment="../hw", expect=2)
    assert "does not exist" in collect(tmp_path / "nothing.zip", expect=2)
    assert "holds no files" in collect({}, expect=2)


def test_the_notebooks_and_files_that_were_not_chosen_reach_the_grader(collect, gabarito, course, on_canvas):
    draft = json.loads(work(course, "ana"))
    next(cell for cell in draft["cells"] if cell["id"].endswith("-answer"))["source"] = "n_parameters = 7"
    download = {
        "limaana_41_902_hw.ipynb": json.dumps(draft),
        "limaana_41_901_final.ipynb": work(course, "ana"),
        "limaana_41_900_scratch.ipynb": '{"cells": []}',
    }
    collect(download)
    kept = {path.name for path in course.submitted("ana", "hw").glob("*.ipynb")}
    assert kept == {"hw.ipynb", "not-chosen-final.ipynb", "not-chosen-scratch.ipynb"}
    before = tree(course.root / "submitted")
    collect(download)
    assert tree(course.root / "submitted") == before
    graded = gabarito("grade", "hw", "--json", cwd=course.root)
    assert "not-chosen-final.ipynb may hold work" in graded.out
