from datetime import UTC, datetime

import pytest

from assignments._errors import InputError
from grader._admin.create import create_course
from grader._course.files import read_record, write_record
from grader._course.folder import Course


def opened(root, text, encoding="utf-8"):
    (root / "course.toml").write_text(text, encoding)
    return Course.open(root)


def test_init_keeps_the_secret_private_and_overwrites_nothing(gabarito, tmp_path):
    (tmp_path / ".gitignore").write_text("mine")
    gabarito("init", ".", "--lang", "zh")
    assert Course.open(tmp_path).settings.language == "zh"
    assert (tmp_path / ".gabarito-secret").stat().st_mode & 0o777 == 0o600
    assert {"mine", ".gabarito-secret"} <= set((tmp_path / ".gitignore").read_text().splitlines())
    assert "already a course" in gabarito("init", ".", expect=2).err


def test_a_seed_depends_on_the_secret_and_on_every_label(tmp_path, monkeypatch):
    course = create_course(tmp_path)
    labels = [("a", "b", "c", 0), ("x", "b", "c", 0), ("a", "x", "c", 0), ("a", "b", "x", 0), ("a", "b", "c", 1)]
    assert len({course.seed(*each) for each in [*labels, ("ab", "", "c", 0)]}) == 6
    monkeypatch.setenv("GABARITO_SECRET", (tmp_path / ".gabarito-secret").read_text())
    assert Course.open(tmp_path).seed(*labels[0]) == course.seed(*labels[0])
    monkeypatch.setenv("GABARITO_SECRET", "another secret of some length")
    assert Course.open(tmp_path).seed(*labels[0]) != course.seed(*labels[0])
    monkeypatch.setenv("GABARITO_SECRET", "short")
    with pytest.raises(InputError, match="secret"):
        Course.open(tmp_path).seed(*labels[0])


@pytest.mark.parametrize(
    "due", ["2027-03-01", '"2027-03-01"', "2027-03-01T23:59:59", '"2027-03-01 23:59:59"', "2027-03-02T02:59:59Z"]
)
def test_a_deadline_is_read_in_the_courses_zone(tmp_path, due):
    course = opened(tmp_path, f'timezone = "America/Sao_Paulo"\r\n[assignments.rnn]\r\ndue = {due}', "utf-8-sig")
    assert course.moment(course.settings.assignment("rnn").due) == datetime(2027, 3, 2, 2, 59, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[assignments.rnn]\ndue = "01/03/2027"', "assignments.rnn.due: write the date year first"),
        ("[assignments.rnn]\ndeu = 2027-03-01", "deu: unknown name"),
        ("[late]\npercent_per_day = 200", "percent_per_day"),
        ('timezone = "Brasil"', "no time zone"),
        ('[assignments."../x"]', "assignments"),
        ("title = Curso", "line 1"),
        ("format = 2", "format"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        opened(tmp_path, text)


def test_a_record_of_a_later_format_or_a_damaged_one_is_refused(tmp_path):
    write_record(tmp_path / "x.json", {}, version=2)
    with pytest.raises(InputError, match="Upgrade"):
        read_record(tmp_path / "x.json")
    (tmp_path / "x.json").write_text("{")
    with pytest.raises(InputError, match="damaged"):
        read_record(tmp_path / "x.json")


def test_init_takes_a_time_zone_and_makes_nothing_if_it_is_unknown(gabarito, tmp_path):
    assert "no time zone" in gabarito("init", "a", "--timezone", "Sao Paulo", expect=2).err
    assert not (tmp_path / "a").exists()
    gabarito("init", "a", "--timezone", "Asia/Shanghai")
    assert Course.open(tmp_path / "a").settings.timezone == "Asia/Shanghai"
