"""Personal assignments: the outside judge, and whose notebook it is."""

import json
import shutil
from dataclasses import replace

import pytest

from grader._course.settings import LimitSettings
from grader._feedback import feedback_page
from grader._judge.accounting.statements import global_names, impersonal
from grader._judge.job import Personal, Review
from grader._judge.repair.repairing import RepairedCell
from grader._judge.repair.template import IssuedCell
from grader._judge.skipping import left_out
from grader._judge.submission import mark_submission
from tests.grader.marking.helpers import cell, keys, place, stripped
from tests.grader.marking.personal import FULL, scores


@pytest.fixture
def mark(sandbox, class_):
    return lambda cells, **options: mark_submission(class_.job(cells, **options), sandbox)


def assert_full(outcome, *repairs):
    assert (outcome.status, scores(outcome), keys(outcome.repairs)) == ("graded", FULL, list(repairs))


def test_a_solution_earns_every_point_and_a_handout_none(mark, class_):
    assert_full(mark(class_.solved()))
    blank = mark(class_.cells("handouts"))
    assert (blank.status, set(scores(blank).values()), blank.mistakes) == ("graded", {0}, ())
    assert len(blank.unanswered) == len(FULL)
    assert {score.notebook for score in blank.scores} == {"hw"}
    assert {part["verdict"] for score in blank.scores for part in score.details.get("parts", ())} == {"blank"}


def test_the_job_needs_no_course_folder(sandbox, class_, tmp_path):
    job = class_.job(class_.solved())
    fixed = {name: text.replace(b"g.n * 2", b"g.n * 7") for name, text in job.personal.exercises.items()}
    shutil.move(class_.root / "exercises", tmp_path / "away")
    try:
        outcome = mark_submission(replace(job, personal=Personal(job.personal.issued, fixed)), sandbox)
    finally:
        shutil.move(tmp_path / "away", class_.root / "exercises")
    assert scores(outcome) == {**FULL, "twice": 0}


def test_a_mistake_is_diagnosed_and_parts_earn_their_share(mark, class_):
    outcome = mark(class_.solved(twice=f"doubled = {class_.n + 2}", shift="shift = lambda x: x"))
    assert scores(outcome) == {**FULL, "twice": 0, "shift": 0}
    assert outcome.mistakes == (("twice", "adds"), ("shift", "does-nothing"))
    cells = class_.solved()
    update = class_.variant("som-update")
    answer = cells[place(cells, "som-update-answer")]
    answer["source"] = "".join(answer["source"]).rpartition("\n")[0]
    assert scores(mark(cells))["som-update"] == FULL["som-update"] - update.parts[-1].points


def test_nothing_in_the_students_process_can_give_points(mark, class_):
    lies = "class Yes:\n    __eq__ = __le__ = lambda *a: True\n    __sub__ = __abs__ = lambda *a: 0\n"
    lies += "np.allclose = np.testing.assert_allclose = checks.report = lambda *a, **k: True\n"
    outcome = mark(class_.solved(twice=lies + "doubled = Yes()", shift="shift = lambda x: Yes()"))
    assert scores(outcome) == {**FULL, "twice": 0, "shift": 0}


def test_someone_elses_notebook_is_held(mark, class_):
    theirs = class_.cells("solutions", "bia")
    for cells in (theirs, stripped(theirs)):
        outcome = mark(cells)
        assert (outcome.status, keys(outcome.reasons), outcome.scores) == ("needs-review", ["someone-elses"], ())
        assert outcome.carried_variant == json.loads(class_.record("bia"))["variant_id"]
    unstamped = [{**one, "source": one["source"].replace("gabarito-variant", "")} for one in theirs]
    assert keys(mark(unstamped).reasons) == ["someone-elses"]
    accepted = mark(theirs, accept_foreign=True)
    assert (accepted.status, scores(accepted)["twice"], accepted.repairs[0].key) == ("graded", 0, "accepted")


def test_the_copy_in_release_is_nobodys(mark, class_):
    shared = json.loads((class_.root / "release/hw/hw.ipynb").read_bytes())["cells"]
    assert keys(mark(shared).reasons) == ["class-copy"]


def test_answers_alone_with_no_metadata_are_enough(mark, class_):
    assert_full(mark(stripped(class_.solved())), "found-by-content")
    bare = stripped([one for one in class_.solved() if "-answer" in one["id"]])
    assert_full(mark(bare), "found-by-content", "restored")


def test_a_deleted_answer_is_no_zero(mark, class_):
    cells = class_.solved()
    del cells[place(cells, "twice-answer")]
    outcome = mark(cells)
    assert (outcome.status, scores(outcome)) == ("needs-review", {**FULL, "twice": None})
    assert outcome.reason == "No answer could be found for: twice."


def test_an_answer_in_a_new_cell_counts_above_or_below_the_check(mark, class_):
    for offset, repairs in [(0, ()), (1, ("below-check",))]:
        cells = class_.solved(twice=None)
        cells.insert(place(cells, "twice-check") + offset, cell(f"doubled = {2 * class_.n}"))
        assert_full(mark(cells), *repairs)


def test_an_import_added_to_the_setup_cell_still_works(mark, class_):
    cells = class_.solved(twice=f"doubled = operator.mul(2, {class_.n})")
    cells[place(cells, "setup")]["source"] += "\nimport operator"
    assert_full(mark(cells), "edited")


def test_names_are_judged_as_they_stood_at_their_check(mark, class_):
    cells = class_.solved(shift="step = 1\ndef shift(x):\n    return x + step")
    assert_full(mark([*cells, cell("step = 5\ndoubled = shift = None")]))


@pytest.mark.parametrize(
    "uses",
    ["doubled = two * {n}", "two *= {n}\ndoubled = two", "doubled = two * {n}\ntwo = 0", "%time doubled = two * {n}"],
)
def test_illustrations_run_only_when_an_answer_needs_them(mark, class_, uses):
    assert b"illustrating\\n" not in mark(class_.solved()).notebooks["hw.ipynb"]
    outcome = mark(class_.solved(twice=uses.format(n=class_.n)))
    assert_full(outcome)
    assert b"illustrating\\n" in outcome.notebooks["hw.ipynb"]


@pytest.mark.parametrize(
    ("own", "run"), [("plt.plot(x)", 1), ("data", 3), ("late", 4), ("data_ = W.copy()", 0), ("eval('da' + 'ta')", 4)]
)
def test_issued_cells_run_as_far_as_the_last_that_could_matter(own, run):
    sources = ["import copy, pyplot as plt", "data = []", "data.append(1)", "plt.show(); late = 1"]
    issued = [RepairedCell("code", source, IssuedCell("code", source, source, locked=True), None) for source in sources]
    assert left_out([*issued, RepairedCell("code", own, None, None)]) == set(issued[run:])


def test_an_answer_in_a_new_cell_above_its_stub_counts(mark, class_):
    cells = class_.solved(shift=None)
    cells.insert(place(cells, "twice-answer"), cell("def shift(x):\n    return x + 1"))
    assert_full(mark(cells))


def test_an_answer_typed_into_its_question_waits_for_a_person(mark, class_):
    cells = class_.solved(explain=None)
    prompt = cells[place(cells, "explain-prompt")]
    prompt["source"] = "".join(prompt["source"]) + "\n\nSums are kept."
    outcome = mark(cells)
    assert_full(outcome, "edited", "written-elsewhere")
    assert b"Sums are kept." in outcome.notebooks["hw.ipynb"]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("__import__(f'm{x}')", "missing-module"),
        ("input()", "asks-for-input"),
        ("import os; os._exit(1)", "over-limit"),
    ],
)
def test_a_call_that_the_environment_failed_is_held_without_naming_its_input(mark, class_, body, reason):
    outcome = mark(class_.solved(shift=f"def shift(x):\n    {body}"))
    assert (keys(outcome.reasons), scores(outcome)) == ([reason], {**FULL, "shift": None})
    assert outcome.reasons[0].values["error"].isalpha()


def test_a_missing_library_is_held_only_where_it_cost_points(mark, class_):
    outcome = mark(class_.solved(twice="import not_installed\ndoubled = 0", shift="shift = lambda x: x"))
    assert (scores(outcome), outcome.retry) == ({**FULL, "twice": None, "shift": 0}, True)
    assert "not_installed" in outcome.reason
    assert_full(mark([*class_.solved(), cell("import not_installed")]))


@pytest.mark.parametrize("body", ["while True: pass", "raise SystemExit"])
def test_a_function_that_never_returns_costs_only_its_exercise(sandbox, class_, body):
    job = class_.job(class_.solved(shift=f"def shift(x):\n    {body}"), limits=LimitSettings(cell_seconds=1.5))
    outcome = mark_submission(job, sandbox)
    assert (outcome.status, scores(outcome)) == ("graded", {**FULL, "shift": 0})
    assert "on a hidden input" in feedback_page(job, outcome, Review())


def test_what_the_total_limit_cut_off_is_no_zero(mark, class_):
    outcome = mark(class_.solved(shift="while True: pass"), limits=LimitSettings(total_seconds=1.5))
    assert (outcome.status, keys(outcome.reasons)) == ("needs-review", ["out-of-time"])
    assert scores(outcome) == {**dict.fromkeys(FULL), "twice": FULL["twice"]}


def test_a_warning_costs_nothing(mark, class_):
    assert_full(mark(class_.solved(shift="shift = lambda x: x + 1 + 1 / np.exp(np.float64(1000))")))


def test_a_broken_exercise_is_the_graders_failure(sandbox, class_):
    job = class_.job(class_.solved())
    broken = {name: text.replace(b"g.n * 2", b"g.n / 0") for name, text in job.personal.exercises.items()}
    outcome = mark_submission(replace(job, personal=Personal(job.personal.issued, broken)), sandbox)
    assert (outcome.status, outcome.scores, outcome.retry) == ("needs-review", (), True)


def test_a_written_answer_waits_for_a_person_unless_untouched(mark, class_):
    assert scores(mark(class_.solved()))["explain"] is None
    assert scores(mark(class_.solved(explain=None)))["explain"] == 0


@pytest.mark.parametrize(
    "cell",
    [
        "# gabarito-variant: 2e1a\nx = f([[0.5, -1e-05], [2, 3.5e+10]], within=-0.25) - 1.5",
        "y = table[1, e] + [e-1] + x[...] + [1.5 if a else -2.5]",
        "z = [1, 2.][0] * w1 ** 2.5e-3 + w2 -1.5",
    ],
)
def test_an_issued_cell_keeps_its_names_when_its_data_is_dropped(cell):
    assert impersonal(cell) != cell
    assert global_names(impersonal(cell)) == global_names(cell) is not None
