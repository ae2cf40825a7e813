import json
import re
import shutil
import sqlite3
import sysconfig
from contextlib import closing

import nbformat
import pytest
from nbgrader.api import Gradebook
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import compute_checksum

from assignments._errors import InputError
from assignments._lesson import lesson_folders, read_lesson
from assignments._notebook.cells import carried_ids
from grader._admin.create import create_course
from grader._course.folder import Course
from grader._course.issued import owners
from grader._course.roster import Student, write_roster
from grader._homework.release import release


def enrol(root, *ids):
    write_roster(root, [Student(each, f"Simulated {each}") for each in ids])
    return Course.open(root)


def snapshot(root):
    folders = ("handouts", "solutions", "issued", "source", "release")
    return {path: path.read_bytes() for name in folders for path in (root / name).rglob("*.*")}


def own_lesson(root, text):
    (root / "lessons/mine").mkdir(parents=True, exist_ok=True)
    (root / "lessons/mine/pt.md").write_text(text, "utf-8")
    return Course.open(root)


@pytest.fixture
def course(tmp_path):
    return enrol(create_course(tmp_path).root, "s1", "s2")


@pytest.mark.parametrize("name", ["rnn", "som", "language-model"])
def test_handouts_are_personal_valid_and_hold_no_secret(course, name):
    done = release(course, name)
    texts = [course.handout(student, name).read_text("utf-8") for student in ("s1", "s2")]
    assert [owners(course.root, name)[each] for text in texts for each in carried_ids(text)] == ["s1", "s2"]
    assert re.sub(r"[0-9a-f]{16,}", "", texts[0]) != re.sub(r"[0-9a-f]{16,}", "", texts[1])
    assert not re.search(r"(import|from) (grader|assignments|reference)", texts[0])
    for path in course.root.rglob("*.ipynb"):
        notebook = nbformat.read(path, 4)
        nbformat.validate(notebook)
        MetadataValidator().validate_nb(notebook)
        assert all(compute_checksum(cell) == cell.metadata.nbgrader.checksum for cell in notebook.cells)
    assert not any(course.secret in content for content in snapshot(course.root).values())
    with Gradebook(f"sqlite:///{course.root}/gradebook.db") as gradebook:
        assert (gradebook.find_assignment(name).max_score, len(gradebook.students)) == (done.points, 2)


@pytest.mark.parametrize("name", lesson_folders(None))
def test_a_lesson_has_the_same_outline_in_every_language(name):
    folder = lesson_folders(None)[name]
    lessons = [read_lesson(folder, lang) for lang in ("en", "pt", "zh")]
    assert len({lesson.title for lesson in lessons}) == 3
    assert len({(lesson.exercises, tuple(block.kind for block in lesson.blocks)) for lesson in lessons}) == 1


def test_releasing_again_keeps_what_was_issued_and_adds_late_enrolments(course):
    release(own_lesson(course.root, "# Um\n::: som-update\n"), "mine")
    before = snapshot(course.root)
    own_lesson(course.root, "# Dois\n::: bptt\n")
    done = release(enrol(course.root, "s1", "s2", "s3"), "mine")
    assert (done.new, done.kept, done.outdated) == (("s3",), ("s1", "s2"), True)
    assert before.items() < snapshot(course.root).items()
    assert "som-update-answer" in course.handout("s3", "mine").read_text("utf-8")


@pytest.mark.slow
def test_a_new_gradebook_is_the_one_that_nbgrader_would_make(course, tmp_path, monkeypatch):
    def layout(path):
        with closing(sqlite3.connect(path)) as db:
            tables = db.execute("select sql from sqlite_master order by name").fetchall()
            return tables, db.execute("select * from alembic_version").fetchall()

    monkeypatch.setenv("PATH", "")  # as when the environment is not activated
    release(own_lesson(course.root, "# Um\n::: som-update\n"), "mine")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"))
    Gradebook(f"sqlite:///{tmp_path}/theirs.db").close()
    assert layout(course.root / "gradebook.db") == layout(tmp_path / "theirs.db")


def test_deleted_notebooks_come_back_the_same(course):
    release(course, "som")
    before = snapshot(course.root)
    for folder in ("handouts", "solutions", "source", "release"):
        shutil.rmtree(course.root / folder)
    assert not release(course, "som").outdated
    assert snapshot(course.root) == before


def test_reissue_starts_again_until_work_is_handed_in(course):
    release(own_lesson(course.root, "# Um\n::: som-update\n"), "mine")
    release(own_lesson(course.root, "# Dois\n::: bptt\n"), "mine", reissue=True)
    ids = [cell["id"] for cell in json.loads(course.handout("s1", "mine").read_bytes())["cells"]]
    assert ids == ["title", "setup", "bptt-prompt", "bptt-hint", "bptt-answer", "bptt-check"]
    with Gradebook(f"sqlite:///{course.root}/gradebook.db") as gradebook:
        assert [cell.name for cell in gradebook.find_notebook("mine", "mine").grade_cells] == ["bptt-check"]
    course.submitted("s2", "mine").mkdir(parents=True)
    with pytest.raises(InputError, match="handed in"):
        release(course, "mine", reissue=True)


@pytest.mark.parametrize(
    ("lesson", "message"),
    [
        ("# T\nNothing to do.", "no exercise"),
        ("::: bptt", "# Title"),
        ("# T\n::: bptt\n::: bptt", "more than one"),
        ("# T\n::: bppt", "Did you mean"),
        ("# T\n<< nothing >>\n::: bptt", "'nothing' is undefined"),
    ],
)
def test_a_faulty_lesson_issues_nothing(course, lesson, message):
    with pytest.raises(InputError, match=message):
        release(own_lesson(course.root, lesson), "mine")
    assert not snapshot(course.root)
