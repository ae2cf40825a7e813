import pytest

from grader._course.roster import Student, write_roster

SET = '[assignments.hw]\nexercises = ["ohm"]\n[quizzes.exam]\nquestions = ["ohm"]\n'
ADVICE = "delete exercises/ohm/DRAFT"
EXPORT = ("export", "questions", "--format", "moodle", "--variants", 1, "-o", "bank.xml")


@pytest.fixture
def course(gabarito, tmp_path):
    gabarito("init", ".")
    write_roster(tmp_path, [Student("a", "A")])
    assert ADVICE in gabarito("new", "exercise", "ohm").out
    (tmp_path / "course.toml").write_text(SET)
    return tmp_path


def test_a_draft_reaches_no_student_until_its_file_is_deleted(gabarito, course):
    for command in (("release", "hw"), ("export", "paper", "exam", "-o", "out"), (*EXPORT, "--only", "ohm")):
        assert ADVICE in gabarito(*command, expect=2).err
    assert not (course / "issued").exists()
    assert gabarito("status", "--json").out.count(ADVICE) == 2
    assert ADVICE in gabarito("verify", "ohm", "--seeds", 1).out
    (course / "exercises/ohm/DRAFT").unlink()
    assert gabarito("release", "hw", "--json").json["new"] == ["a"]


def test_an_export_leaves_drafts_out_and_warns_of_keys_in_use(gabarito, course):
    (course / "course.toml").write_text('[quizzes.exam]\nquestions = ["chapter-01"]')
    report = gabarito(*EXPORT, "--only", "circuits", "--only", "chapter-01", "--only", "chapter-02", "--json").json
    assert [each["id"] for each in report["exercises"]] == ["chapter-01", "chapter-02"]
    draft, in_use = report["warnings"]
    assert "ohm" in draft and "chapter-01" in in_use and "the exam exam uses it" in in_use


def test_a_copy_of_a_built_in_exercise_is_a_draft_unless_it_is_already_set(gabarito, course):
    (course / "course.toml").write_text('[quizzes.exam]\nquestions = ["chapter-01"]')
    for name in ("chapter-01", "chapter-02"):
        gabarito("new", "exercise", name)
    assert [each["id"] for each in gabarito("list", "--json").json if each["draft"]] == ["chapter-02", "ohm"]


def test_gradescope_refuses_a_draft_and_warns_of_a_shared_key(gabarito, course):
    table = 'install_url = "https://example.org/g.git"\n[late]\ncutoff_days = 0\n'
    table += '[assignments.hw]\nexercises = ["ohm", "chapter-01"]\n'
    (course / "course.toml").write_text(table + "due = 2999-01-01")
    draft, export = course / "exercises/ohm/DRAFT", ("export", "gradescope", "hw", "-o", "g.zip", "--json")
    draft.unlink()
    gabarito("release", "hw")
    [warning] = gabarito(*export).json["warnings"]
    assert "chapter-01" in warning and "ohm" not in warning and "2999-01-01" in warning
    (course / "course.toml").write_text(table + "due = 2021-01-01")
    assert gabarito(*export).json["warnings"] == []
    draft.touch()
    assert ADVICE in gabarito(*export, expect=2).err


def test_a_broken_exercise_is_named_and_the_rest_are_listed(gabarito, course):
    (course / "exercises/unfinished").mkdir()
    for flags in ((), ("--json",)):
        listing = gabarito("list", *flags)
        assert "ohm" in listing.out and "unfinished" not in listing.out
        assert "unfinished is not listed" in listing.err and "add en.md" in listing.err
