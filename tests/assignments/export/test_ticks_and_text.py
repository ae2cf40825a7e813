"""Select all, short text and ordering in an LMS, read back by other projects' parsers."""

from itertools import chain, combinations
from xml.etree import ElementTree

import pytest
from moodle_xml_parser.parser import parse_bytes

from assignments._bank import Bank
from assignments._export.groups import draw_group
from assignments._export.moodle import MOODLE
from assignments._export.qti import QTI
from assignments._marking import mark
from tests.assignments.authoring import write
from tests.assignments.export.test_questions import exported, processed, sections

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pyslet")

TICKS = list(chain.from_iterable(combinations(range(5), size) for size in range(1, 6)))


def ours(variant, ticks):
    return mark(variant, {"vanishing": ["abcde"[place] for place in ticks]}).fraction


def test_moodle_gives_every_set_of_ticks_gabaritos_credit():
    group, content = exported(Bank(), MOODLE, "which-gradients-vanish", count=4)
    for variant, question in zip(group.variants, parse_bytes(content)["multichoice"], strict=True):
        assert not question.single
        for ticks in TICKS:
            theirs = max(0, sum(question.options[place].score_fraction for place in ticks))
            assert theirs == pytest.approx(100 * ours(variant, ticks), abs=1e-3)


def test_canvas_is_told_just_the_right_ticks():
    group, content = exported(Bank(), QTI, "which-gradients-vanish", count=1)
    (item,) = sections(content)[0].SectionItemMixin
    for ticks in TICKS:
        score, _ = processed(item, response1={str(101 + place) for place in ticks})
        assert score == 100 * (ours(group.variants[0], ticks) == 1)
    assert "ticking everything" in " ".join(group.notes)


def test_both_take_every_spelling_and_no_mistake():
    group, content = exported(Bank(), MOODLE, "name-the-score")
    answers = ElementTree.fromstring(content).findall("question[@type='shortanswer']/answer")
    for answer in answers:
        marked = mark(group.variants[0], {"name_the_score": answer.findtext("text")})
        assert float(answer.get("fraction")) == 100 * marked.fraction
        assert bool(answer.findtext("feedback/text")) == bool(marked.mistakes)
    (item,) = sections(exported(Bank(), QTI, "name-the-score")[1])[0].SectionItemMixin
    (rule,) = [rule for rule in item.ResProcessing[0].ConditionMixin if rule.SetVar]
    right = [answer.findtext("text") for answer in answers if answer.get("fraction") == "100"]
    assert [test.get_value() for test in rule.ConditionVar.ExtendableExpressionMixin] == right
    assert "困惑度" in right


@pytest.mark.parametrize("form", [MOODLE, QTI], ids=["moodle", "qti"])
def test_what_cannot_be_asked_is_left_out_by_name(form, tmp_path):
    group = draw_group(Bank(), "training-step-order", 2, int, form)
    assert not group.variants and group.notes[0].startswith("left out: the ordering answer training_step_order,")
    logic = """from assignments import Ordering, SelectAll, ShortText
exercise = Exercise(**book, parts={"n": Part(answer=Numeric(whole=True), solve=lambda g: g.a),
    "word": Part(answer=ShortText(), solve=lambda g: "x"),
    "ticks": Part(answer=SelectAll(("p", "q", "r")), solve=lambda g: ["p"]),
    "steps": Part(answer=Ordering(("p", "q", "r")), solve=lambda g: ["p", "q", "r"])})"""
    group, _ = exported(write(tmp_path, logic, "# T\n## prompt\nP"), form, "sample")
    left_out = [note.split(",")[0].split()[-1] for note in group.notes if "left out" in note]
    assert left_out == (["word", "ticks", "steps"] if form is MOODLE else ["steps"])
