"""Each export is read by someone else's parser, and must mark as Gabarito does."""

import html
import io
import re
import warnings
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
from moodle_xml_parser.cloze_logic import parse_cloze_gap_content
from moodle_xml_parser.parser import parse_bytes

from assignments._bank import Bank
from assignments._export.groups import draw_group
from assignments._export.moodle import MOODLE, MOODLE_WITH_BOXES
from assignments._export.qti import QTI
from assignments._marking import mark

with warnings.catch_warnings(action="ignore"):
    from pyslet.qtiv1.xml import QTIDocument

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pyslet")

SLIP = r'Braces ~ like <span class="math inline">\(\{a_{1} &lt; b\rbrace \)</span> &amp; # stay.'
NEAR_THE_EDGE = (-1.05, -0.95, 0, 0.95, 1.05)  # in tolerances


def exported(bank, form, exercise, count=2, lang="en"):
    group = draw_group(bank, exercise, count, lambda attempt: attempt, form)
    return group, form.write([group], "A/B", lang)


def gaps(content):
    """Each cloze question's embedded answers. The parser takes TeX's braces for gaps, so it is given just the gaps."""
    questions = ElementTree.fromstring(content).findall("question[@type='cloze']/questiontext/text")
    return [[parse_cloze_gap_content(gap) for gap in re.findall(r"\{\d+:[A-Z]+:[^}]*}", q.text)] for q in questions]


def first_fit(answers, typed):
    """Moodle's rule, on (value, tolerance, score, feedback)."""
    fits = (answer for answer in answers if abs(typed - float(answer[0])) <= float(answer[1]))
    return next(((float(score), feedback) for _, _, score, feedback in fits), (0, None))


def in_gap(gap, typed):
    return first_fit([(*option.answer.split(":"), option.score, option.feedback) for option in gap.options], typed)


def sections(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        listed = [
            file.get("href") for file in ElementTree.fromstring(archive.read("imsmanifest.xml")).iterfind(".//{*}file")
        ]
        assert sorted([*listed, "imsmanifest.xml"]) == sorted(archive.namelist())
        document = QTIDocument()
        document.read(archive.read(listed[0]))
    return document.root.Assessment.SectionMixin[0].SectionItemMixin


def holds(test, responses):
    kind = type(test).__name__
    if kind in ("Or", "And"):
        return (any if kind == "Or" else all)(holds(each, responses) for each in test.ExpressionMixin)
    if kind == "Other":
        return True
    if kind == "Not":
        return not holds(test.ExpressionMixin, responses)
    if isinstance(responses[test.responseIdentifier], set):  # the options ticked
        return test.get_value() in responses[test.responseIdentifier]
    given, limit = responses[test.responseIdentifier], float(test.get_value())
    return {"VarEqual": given == limit, "VarGTE": given >= limit, "VarLTE": given <= limit}[kind]


def processed(item, **responses):
    """QTI's response processing: the score out of 100, and the feedback shown."""
    texts = {each.ident: each.contentChildren[0].contentChildren[0].contentChildren[0] for each in item.ItemFeedback}
    score, shown = 0, []
    for rule in item.ResProcessing[0].ConditionMixin:
        if all(holds(test, responses) for test in rule.ConditionVar.ExtendableExpressionMixin):
            score += sum(float(change.get_value()) for change in rule.SetVar)
            shown += ["".join(texts[each.linkRefID]._children) for each in rule.DisplayFeedback]
            if not rule.continueFlag:
                break
    return score, " ".join(shown)


def test_moodle_numbers_pass_and_fail_where_gabaritos_do(course):
    group, content = exported(course.bank, MOODLE, "tiny")
    root = ElementTree.fromstring(content)
    assert root.findtext("question/category/text") == "$course$/top/A//B/tiny"
    for variant, question in zip(group.variants, root.findall("question[@type='numerical']"), strict=True):
        (part,) = variant.parts
        answers = [
            (a.findtext("text"), a.findtext("tolerance"), a.get("fraction"), a.findtext("feedback/text"))
            for a in question.iter("answer")
        ]
        for typed in (0, *(part.key + steps * part.kind.tolerance(part.key) for steps in NEAR_THE_EDGE)):
            assert first_fit(answers, typed)[0] == 100 * mark(variant, {part.name: typed}).fraction
        assert first_fit(answers, variant.given.n) == (0, f"<p>{SLIP}</p>")


def test_a_moodle_cloze_weighs_entries_as_gabarito_does_and_keeps_its_delimiters_as_text(course):
    group, content = exported(course.bank, MOODLE_WITH_BOXES, "grid")
    for variant, (*boxes, formula) in zip(group.variants, gaps(content), strict=True):
        matrix, symbolic = variant.parts
        total = sum(gap.sub_grade for gap in (*boxes, formula))
        for typed in (matrix.key, matrix.key + np.array([[0.0095, 0.0105], [0, 1]]), matrix.mistakes["slip"]):
            earned = sum(box.sub_grade * in_gap(box, x)[0] for box, x in zip(boxes, typed.flat, strict=True))
            assert earned / total == pytest.approx(100 * mark(variant, {"m": typed}).fraction)
        assert html.unescape(in_gap(boxes[1], 2)[1]) == SLIP
        right = [100 * mark(variant, {"f": option.letter}).parts[1].earned for option in symbolic.options]
        assert [option.score for option in formula.options] == right


def test_a_moodle_cloze_is_worth_its_points_or_the_notes_say_what_it_is_worth():
    """Moodle adds up the weights of the gaps."""
    group, content = exported(Bank(), MOODLE, "som-update")
    assert {sum(gap.sub_grade for gap in question) for question in gaps(content)} == {4}
    assert "--typed-entries" in " ".join(group.notes)
    group, content = exported(Bank(), MOODLE_WITH_BOXES, "som-update")
    (worth,) = {sum(gap.sub_grade for gap in question) for question in gaps(content)}
    assert f"worth {worth:g}, since it adds up whole points: give it 4 " in " ".join(group.notes)


@pytest.mark.parametrize("lang", ["en", "pt", "zh"])
def test_moodle_options_carry_their_own_feedback(lang):
    group, content = exported(Bank(), MOODLE, "chapter-01", lang=lang)
    (question,), (variant,) = parse_bytes(content)["multichoice"], group.variants
    for option, read in zip(variant.parts[0].options, question.options, strict=True):
        marked = mark(variant, {variant.parts[0].name: option.letter})
        assert read.score_fraction == 100 * marked.fraction
        assert bool(read.feedback) == bool(marked.mistakes)
    assert question.single and question.shuffle_answers


def test_canvas_gets_small_numbers_rescaled_and_never_a_mistake_as_an_answer(course):
    group, content = exported(course.bank, QTI, "tiny")
    (section,) = sections(content)
    assert section._children[0].Selection[0].SelectionNumber.get_value() == "1"
    for variant, item in zip(group.variants, section.SectionItemMixin, strict=True):
        (part,) = variant.parts
        text = "".join(item.Presentation.contentChildren[0].contentChildren[0]._children)
        scale = 10 ** int(re.search(r"Multiply your result by.*10\^\{(\d+)}", text)[1])
        for typed in (0, *(part.key + steps * part.kind.tolerance(part.key) for steps in NEAR_THE_EDGE)):
            score, _ = processed(item, response1=round(typed * scale, 4))
            assert score == 100 * mark(variant, {part.name: typed}).fraction
        score, feedback = processed(item, response1=variant.given.n * scale)
        assert score == 0 and SLIP in feedback
        assert len([rule for rule in item.ResProcessing[0].ConditionMixin if rule.SetVar]) == 1


def test_canvas_gets_a_group_for_each_typed_part(course):
    group, content = exported(course.bank, QTI, "pair")
    for place, section in enumerate(sections(content)):
        for variant, item in zip(group.variants, section.SectionItemMixin, strict=True):
            part = variant.parts[place]
            assert float(item.ItemMetadata.metadata["points_possible"][0][0]) == part.points
            assert [processed(item, response1=x)[0] for x in (round(float(part.key), 1), part.key + 1)] == [100, 0]
    assert place == 1


@pytest.mark.parametrize("form", [MOODLE, QTI], ids=["moodle", "qti"])
def test_the_whole_bank_reads_back_with_its_key_earning_full_marks(form):
    bank = Bank()
    groups = [draw_group(bank, exercise, 1, lambda attempt: attempt, form) for exercise in bank.ids]
    assert {group.exercise for group in groups if not group.variants} >= {e.id for e in bank if e.kind == "code"}
    groups = {group.exercise: group for group in groups if group.variants}
    content = form.write(list(groups.values()), "Bank", "pt")
    if form is MOODLE:
        assert all(
            sum(max(0, option.score_fraction) for option in question.options) == pytest.approx(100, abs=1e-3)
            for question in parse_bytes(content)["multichoice"]
        )
        names = ElementTree.fromstring(content).findall("question[@type='cloze']/name/text")
        for name, found in zip(names, gaps(content), strict=True):
            parts = groups[name.text.split()[0]].variants[0].parts
            keys = [x for part in parts if not part.options and part.kind.name == "numeric" for x in np.ravel(part.key)]
            boxes = [gap for gap in found if gap.sub_type == "NUMERICAL"]
            assert all(in_gap(box, key)[0] == 100 for box, key in zip(boxes, keys, strict=True))
        return
    for section in sections(content):
        (item,), (exercise, *only) = section.SectionItemMixin, section.title.split()
        variant = groups[exercise].variants[0]
        chosen = [part for part in variant.parts if part.form.lms_type == "pick-one" and only in ([], [part.name])]
        responses = {}
        for part, response in zip(chosen, item.Presentation.contentChildren[1:], strict=False):
            place = "abcdefghij".index(part.typed(part.key, "pt"))
            responses[response.ident] = float(response.render.contentChildren[place].ident)
        if chosen:
            assert processed(item, **responses)[0] == pytest.approx(100, abs=0.05), exercise
            assert processed(item, **{name: ident + 1 for name, ident in responses.items()})[0] == 0


@pytest.mark.parametrize("format_", ["moodle", "qti"])
def test_the_command_lists_what_is_lost_and_repeats_itself(gabarito, course, tmp_path, format_):
    def run(*options, expect=0):
        arguments = ("export", "questions", "--format", format_, "--output", tmp_path / "out", "--variants", 3)
        return gabarito(*arguments, *options, cwd=course.root, expect=expect)

    report = {each["id"]: each for each in run("--only", "own", "--only", "bptt", "--json").json["exercises"]}
    counts = {name: each["variants"] for name, each in report.items()}
    assert counts == {"tiny": 3, "grid": 3, "pair": 3, "essay": 1, "lone": 0, "bptt": 0}
    for name, cause in {
        "bptt": "cannot run code",
        "lone": "left out",
        "grid": "follow-through",
        "essay": "hand",
    }.items():
        assert cause in " ".join(report[name]["notes"])
    first = (tmp_path / "out").read_bytes()
    assert "bptt" in run("--only", "own", "--only", "bptt").out
    assert (tmp_path / "out").read_bytes() == first
    assert "Nothing can be exported" in run("--only", "bptt", expect=2).err
    assert "Did you mean tiny" in run("--only", "tinny", expect=2).err
