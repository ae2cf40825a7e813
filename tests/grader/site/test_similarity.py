"""The copy report, on simulated classes."""

import json
import random
import shutil
from dataclasses import replace

import numpy as np
import pytest

from assignments.internal.exercises import Bank, Numbers, answer_code, key_numbers
from benchmarks.copying_classes import NAME, QUESTIONS, WRITTEN, in_own_names, notebook_class, quiz_class, student_id
from grader._access.site import Site
from grader._course.contents import read_folder
from grader._marks.papers import Paper, Response, Text
from grader._marks.similarity import report
from grader._marks.similarity.answers import chance_of_matches
from grader._marks.similarity.keys import ExerciseKeys, KeyTable
from grader._quizzes.homework import working
from grader._sandbox import unavailable
from tests.grader.site.helpers import ANA, BIA, TEACHER, configure, refused

S = [student_id(number) for number in range(12)]


def pairs_in(found):
    return {tuple(pair["students"]): pair for pair in found["pairs"]}


@pytest.mark.slow
def test_an_honest_class_of_300_has_no_pair(tmp_path, gabarito):
    quiz_class(tmp_path, 300, {})
    assert gabarito("similarity", NAME, "--json").json["pairs"] == []


@pytest.mark.slow
def test_copies_in_a_quiz_are_found_and_shown_beside_both_keys(tmp_path, gabarito):
    course = quiz_class(tmp_path, 20, {(S[1], "rnn-step"): S[0], (S[2], WRITTEN): S[3]})
    pairs = pairs_in(gabarito("similarity", NAME, "--json").json)
    assert pairs.keys() == {(S[0], S[1]), (S[2], S[3])}
    first = pairs[S[0], S[1]]["evidence"][0]
    assert (first["kind"], first["author"], first["classmate"], first["part"]) == ("answer", S[1], S[0], "z_1")
    assert first["answer"] == first["right_for_classmate"] != first["right_for_author"]
    printed = gabarito("similarity", NAME).out
    assert first["answer"] in printed and "by chance" in printed and "does not show who copied" in printed
    assert "has no answers to compare" in gabarito("similarity", "other", expect=2).err
    gabarito("roster", "withdraw", S[0])
    with Site(course.root) as site:
        assert [pair.students for pair in report.report_on_site(site, TEACHER, NAME).pairs] == [(S[2], S[3])]
        with refused("instructors-only"):
            report.report_on_site(site, ANA, NAME)


@pytest.mark.slow
@pytest.mark.skipif(bool(unavailable()), reason="needs the sandbox")
def test_copies_in_notebooks_are_found_and_nothing_is_written(tmp_path, gabarito):
    copies = {(S[0], exercise): S[1] for exercise in QUESTIONS[:2]} | {
        (S[2], "rnn-forward"): S[3],
        (S[4], WRITTEN): S[5],
    }
    course = notebook_class(tmp_path, 9, copies)
    shutil.copytree(course.submitted(S[7], NAME), course.submitted(S[6], NAME), dirs_exist_ok=True)
    # Neither an expression nor an added comment hides a copy.
    for student, old, new in [(S[0], "n_parameters = ", "n_parameters = 0 + "), (S[2], "):\n", "):  # mine\n")]:
        path = course.submitted(student, NAME) / f"{NAME}.ipynb"
        notebook = json.loads(path.read_text("utf-8"))
        for cell in notebook["cells"]:
            if cell["metadata"]["nbgrader"]["solution"]:
                cell["source"] = "".join(cell["source"]).replace(old, new)
        path.write_text(json.dumps(notebook))
    early = gabarito("similarity", NAME, "--json")
    assert len(early.json["not_compared"]) == 9 and "gabarito grade" in early.err
    gabarito("grade", NAME, "--jobs", 1)
    before = [read_folder(tmp_path / name) for name in ("results", "autograded")]
    found = gabarito("similarity", NAME, "--json").json
    kinds = {students: {each["kind"] for each in pair["evidence"]} for students, pair in pairs_in(found).items()}
    planted = [(S[0], S[1]), (S[2], S[3]), (S[4], S[5]), (S[6], S[7])]
    assert kinds == dict(zip(planted, [{"answer"}, {"function"}, {"text"}, {"notebook"}], strict=True))
    assert found["not_compared"] == [] and "does what was asked of" in gabarito("similarity", NAME).out
    assert before == [read_folder(tmp_path / name) for name in ("results", "autograded")]


@pytest.mark.slow
def test_a_copy_in_online_homework_is_found_behind_a_better_try(site):
    configure(site, '[quizzes.hw]\nmode = "homework"\nquestions = ["rnn-step"]\ndue = 2027-03-02\n')

    def keys_of(who):
        parts = working.open_homework(site, who, "hw").questions["rnn-step"].item.variant.parts
        return {part.name: part.typed(part.key, "pt") for part in parts}

    def listed():
        return [pair.students for pair in report.report_on_site(site, TEACHER, "hw").pairs]

    first, _ = keys_of(ANA), keys_of(BIA)
    working.check(site, ANA, "hw", "rnn-step", 1, dict.fromkeys(list(first)[:1], "(9; 9)"), "pt")
    working.try_again(site, ANA, "hw", "rnn-step", 1)
    second = keys_of(ANA)
    working.check(site, ANA, "hw", "rnn-step", 2, first, "pt")  # the key that her own first try showed
    assert listed() == []
    working.check(site, BIA, "hw", "rnn-step", 1, second, "pt")
    working.try_again(site, BIA, "hw", "rnn-step", 1)
    working.check(site, BIA, "hw", "rnn-step", 2, keys_of(BIA), "pt")
    assert listed() == [("ana", "bia")]


def test_the_index_finds_what_a_scan_of_every_key_does():
    rng = np.random.default_rng(0)
    keys = [Numbers(rng.integers(9, size=size) / 2, np.full(size, 0.3)) for size in rng.integers(2, 4, size=200)]
    table = KeyTable([*keys, None])
    for answer in rng.uniform(0.6, 4, size=(100, 3)):
        scanned = [row for row, key in enumerate(keys) if key.accepts(answer)]
        assert sorted(table.rows_with(list(answer), most=200)) == scanned


@pytest.mark.slow
def test_the_chance_is_close_to_the_rate_in_fresh_variants():
    bank = Bank()
    keys = ExerciseKeys(bank, [bank.draw("som-two-spaces", seed) for seed in range(5000, 5300)])
    fresh = [tuple(bank.draw("som-two-spaces", seed).parts[0].key) for seed in range(6000, 6600)]
    commonest = max(sorted(set(fresh)), key=fresh.count)
    assert 0.4 < keys.chance({"position": commonest}) / (fresh.count(commonest) / len(fresh)) < 2.5


def test_more_wrong_answers_make_the_same_matches_likelier():
    assert chance_of_matches([0.01, 0.001], tried=2) == pytest.approx(0.00001)
    assert chance_of_matches([0.01, 0.001], tried=4) == pytest.approx(0.00006)  # any 2 of the 4 might have matched
    assert chance_of_matches([0.9, 0.01, 0.001], tried=9) == pytest.approx(0.00036)  # the common match adds nothing


def test_a_key_that_two_classmates_share_points_at_neither():
    bank = Bank()
    own, shared = bank.draw("rnn-step", 1), bank.draw("rnn-step", 2)
    wrong = {part.name: list(part.key.ravel()) for part in shared.parts}
    papers = [Paper("a", {own.id: Response(own, wrong)}), Paper("b", {own.id: Response(shared)})]
    assert [pair.students for pair in report.compare(bank, papers).pairs] == [("a", "b")]
    assert not report.compare(bank, [*papers, Paper("c", papers[1].responses)]).pairs
    assert not report.compare(bank, [papers[0], Paper("a", papers[1].responses)]).pairs  # their own earlier attempt


@pytest.mark.slow
def test_among_classmates_with_one_specification_the_wording_of_the_code_decides():
    bank, rng = Bank(), random.Random(0)
    own = bank.draw("rnn-forward", 1)
    theirs = replace(own, given=replace(own.given, start=own.given.start + 0.1))  # one slip away
    model = answer_code(theirs, "en", "solution")
    wrong = {part.name: list(key_numbers(theirs, part).values) for part in theirs.parts}
    codes = [model, *(in_own_names(model, rng) for _ in range(20))]
    classmates = [Paper(f"s{n}", {own.id: Response(theirs, {}, Text(code, model))}) for n, code in enumerate(codes)]

    def listed(code):
        author = Paper("a", {own.id: Response(own, wrong, Text(code, answer_code(own, "en", "solution")))})
        return [pair.students for pair in report.compare(bank, [author, *classmates]).pairs]

    assert listed(codes[7]) == [("a", "s7")]
    assert not any(map(listed, [model, *(in_own_names(model, rng) for _ in range(5))]))


def texts_listed(answers, question=""):
    papers = [Paper(f"s{n:02}", texts={"q": Text(answer, question)}) for n, answer in enumerate(answers)]
    return [pair.students for pair in report.compare(Bank(), papers).pairs]


def test_written_answers():
    rng = random.Random(0)
    english = ["".join(rng.choices("abcdefgh", k=5)) for _ in range(60)]
    first, second, long = " ".join(english[:30]), " ".join(english[30:]), " ".join(english)
    chinese = "同一组权重在每一步都被使用，所以参数的数量与序列的长度无关，而且在一个位置学到的规律可以用在别处。"
    assert texts_listed([f"{first}. {second}", "other", f"{second}!\n{first.upper()}"]) == [("s00", "s02")]
    assert texts_listed([chinese, chinese.replace("所以", "因此")]) == [("s00", "s01")]
    assert texts_listed([first, second, "", ""]) == []
    assert texts_listed(["Because the weights are shared."] * 2) == []
    assert texts_listed([long, long], question=long) == []
    assert texts_listed([long] * 11) == []  # from the lesson, most likely
