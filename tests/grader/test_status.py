import pytest

from grader._admin.create import create_course
from grader._course.files import write_whole
from grader._course.roster import Student, write_roster

WARM_UP = '[assignments.warm-up]\nexercises = ["rnn-parameter-count"]\ndue = 2001-02-03T04:05:00\n'


@pytest.fixture
def status(gabarito, tmp_path):
    create_course(tmp_path)

    def row(name, settings=None):
        if settings is not None:
            write_whole(tmp_path / "course.toml", settings)
        return next(row for row in gabarito("status", "--json").json if row["name"] == name)

    return row


def test_each_step_of_an_assignment_names_the_next(status, gabarito, tmp_path):
    assert status("som")["state"] == "available"
    assert status("warm-up", WARM_UP)["next"] == "gabarito roster import FILE"
    write_roster(tmp_path, [Student("a", "A")])
    assert status("warm-up")["next"] == "gabarito release warm-up"
    gabarito("release", "warm-up")
    assert status("warm-up")["state"] == "was due 2001-02-03 04:05"
    assert status("warm-up")["next"].startswith("gabarito collect warm-up")

    write_roster(tmp_path, [Student("a", "A"), Student("b", "B")])
    assert status("warm-up")["next"] == "gabarito release warm-up (1 without a handout)"
    gabarito("release", "warm-up")
    write_whole(
        tmp_path / "submitted/a/warm-up/warm-up.ipynb", (tmp_path / "solutions/a/warm-up/warm-up.ipynb").read_bytes()
    )
    write_whole(tmp_path / "submitted/b/warm-up/warm-up.ipynb", "not a notebook")
    assert status("warm-up")["next"] == "gabarito grade warm-up"
    gabarito("grade", "warm-up")
    assert status("warm-up")["counts"] == {"graded": 1, "needs-review": 1}
    assert "gabarito settle warm-up" in status("warm-up")["next"]
    gabarito("settle", "warm-up", "b", "--points", "0")
    assert status("warm-up")["next"].startswith("gabarito export grades")
    settings = tmp_path / "course.toml"
    settings.write_text(settings.read_text() + 'title = "New"')
    assert status("warm-up")["next"] == "gabarito grade warm-up (2 with feedback out of date)"
    settings.write_text(settings.read_text().removesuffix('title = "New"'))
    gabarito("grade", "warm-up")
    assert status("warm-up")["next"].startswith("gabarito export grades")
    assert "2 graded" in gabarito("status").out

    write_roster(tmp_path, [Student("a", "A"), Student("b", "B"), Student("c", "C")])
    gabarito("release", "warm-up")
    assert status("warm-up")["next"].startswith("gabarito export grades")
    assert status("warm-up", WARM_UP + "extensions.c = 2999-01-01")["next"].startswith("gabarito collect")
    gabarito("new", "exercise", "rnn-parameter-count")
    assert status("warm-up")["next"].startswith("gabarito grade warm-up (1 marked before")


def test_an_exam_names_what_would_keep_students_out(status, gabarito, tmp_path):
    assert status("exam", '[quizzes.exam]\nquestions = ["som-update"]')["next"] == "gabarito roster import FILE"
    write_roster(tmp_path, [Student("a", "A")])
    assert status("exam")["next"] == "gabarito codes issue (1 without a code)"
    assert not (tmp_path / "gabarito.db").exists()  # an empty store would say that everyone was absent
    gabarito("codes", "issue")
    write_roster(tmp_path, [Student("a", "A"), Student("b", "B")])
    assert status("exam")["next"] == "gabarito codes issue (1 without a code)"
    assert "belongs in a notebook" in status("exam", '[quizzes.exam]\nquestions = ["bptt"]')["next"]


@pytest.mark.parametrize(
    ("settings", "state", "step"),
    [
        ("opens = 2999-01-01T09:00:00", "opens 2999-01-01 09:00", "gabarito quiz"),
        ("closes = 2999-01-01T09:00:00", "open until 2999-01-01 09:00", "gabarito quiz"),
        ("closes = 2001-01-01T09:00:00", "closed 2001-01-01 09:00", "gabarito export grades"),
        ("closes = 2001-01-01T09:00:00\nextensions.a = 2999-01-01", "closed 2001-01-01 09:00", "gabarito quiz"),
        ("online = false", "on paper", "gabarito export paper exam"),
    ],
)
def test_an_exam_stands_by_the_clock(status, gabarito, tmp_path, settings, state, step):
    write_roster(tmp_path, [Student("a", "A")])
    gabarito("codes", "issue")
    row = status("exam", f'[quizzes.exam]\nquestions = ["som-update"]\n{settings}')
    assert row["state"] == state and row["next"].startswith(step)


def test_one_fault_does_not_hide_the_other_rows(status):
    settings = WARM_UP + '[assignments.rrn]\n[quizzes.exam]\nquestions = ["som-updaet"]'
    assert status("rrn", settings)["state"] == status("exam")["state"] == "problem"
    assert "som-updaet" in status("exam")["next"]
    assert status("warm-up")["state"] == "not released"
