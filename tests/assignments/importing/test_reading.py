import itertools
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assignments._errors import InputError
from assignments._import.questions import read_questions

QUESTIONS = [
    ("Which gas do leaves take in by day?", ["Oxygen.", "Carbon dioxide, through their pores.", "Argon.", "Neon."]),
    ("A root mostly absorbs:", ["water and the minerals in it.", "light.", "sugar."]),
    ("Half of 1.0 is", ["0.25", "0.5"]),
    ("Bees visit flowers to collect:", ["bark.", "seeds.", "sap.", "nectar and pollen for the hive."]),
    ("Ferns spread by means of:", ["fruit.", "cones.", "spores.", "bulbs."]),
]
KEY = "babdc"
COMMENTS = [
    "A leaf builds sugar from it.",
    "E.g. nitrates.",
    "Divide by 2.",
    "Both feed the hive.",
    "They bear no seed.",
]


def typed(question="", option="{n}. ", entry="{a}. {comment}", heading="Answer key", gap="", join="\n"):
    def marks(n):
        return {"n": n, "a": "abcdefgh"[n - 1], "A": "ABCDEFGH"[n - 1]}

    blocks = [
        question.format(n=n)
        + prompt
        + "\n"
        + join.join(option.format(**marks(i)) + x for i, x in enumerate(options, 1))
        for n, (prompt, options) in enumerate(QUESTIONS, 1)
    ]
    entries = [
        entry.format(**marks("abcd".index(letter) + 1) | {"q": q, "comment": comment})
        for q, (letter, comment) in enumerate(zip(KEY, COMMENTS, strict=True), 1)
    ]
    return f"\n{gap}".join(blocks) + f"\n\n{heading}\n\n" + f"\n{gap}".join(entries) + "\n"


def assert_read(text, comments=True):
    questions = read_questions(text).questions
    assert [(q.prompt, [option for (option,) in q.options]) for q in questions] == [((p,), o) for p, o in QUESTIONS]
    assert "".join("abcd"[q.right] for q in questions) == KEY
    assert [q.comment for q in questions] == [(comment,) if comments else () for comment in COMMENTS]


@pytest.mark.parametrize(
    "question", ["", "{n}. ", "{n}) ", "**{n}.** ", "Question {n}: ", "### Questão {n}\n", "{n}、"]
)
def test_every_way_of_labelling_questions_and_options(question):
    options = [
        "{n}. ",
        "    {n}. ",
        "{n})\t",
        "({n}) ",
        "{a}) ",
        "{a}. ",
        "({a}) ",
        "{A}．",
        "（{A}）",
        "- {a}) ",
        "{A} - ",
    ]
    for option, gap in itertools.product(options, ["", "\n"]):
        assert_read(typed(question, option, gap=gap))


@pytest.mark.parametrize(
    "entry",
    [
        "{A}) {comment}",
        "**{a}.** {comment}",
        "{n}. {comment}",
        "{q}. {a}. {comment}",
        "{q}. **{a}**. {comment}",
        "{q}) ({a}) {comment}",
        "{q} - {A} - {comment}",
        "{q}. {A} {comment}",
        "{q}\t{a}\t{comment}",
        "{q}. {n}. {comment}",
        "Questão {q}: letra {A}. {comment}",
        "{q}．答案：{A}。{comment}",
    ],
)
def test_every_way_of_writing_the_key(entry):
    assert_read(typed(entry=entry))
    assert_read(typed("{n}. ", "{a}) ", entry, gap="\n"))


@pytest.mark.parametrize(
    "key", ["\nb a b d c", ": B, A, B, D, C.", "\n1-b 2-a 3-b\n4-d 5-c", "\n1-5 BABDC", "\n5. c\n1.B\n2 a\n3) b\n4: d"]
)
def test_a_key_without_comments(key):
    assert_read(typed().partition("Answer key")[0] + "Answers" + key, comments=False)


@pytest.mark.parametrize(
    ("heading", "lang"),
    [
        ("GABARITO COMENTADO", "pt"),
        ("## Respostas", "pt"),
        ("**Answers:**", "en"),
        ("3.4 Key", "en"),
        ("参考答案：", "zh"),
    ],
)
def test_the_keys_heading_gives_the_language(heading, lang):
    assert read_questions(typed(heading=heading)).lang == lang


def test_options_on_one_line():
    assert_read(typed("{n}. ", "{A}. ", join="   "))


@pytest.mark.parametrize("layout", [{}, {"gap": "\n"}, {"question": "{n}. ", "option": "{a}) "}])
def test_wrapped_lines_and_double_spacing(layout):
    assert_read("\n".join(textwrap.fill(line, 22) for line in typed(**layout).splitlines()))
    assert_read(typed(**layout).replace("\n", " \r\n\r\n"))


def test_chinese_lines_join_without_a_space():
    text = "一、选择题\n1．叶子白天\n吸收什么？\nA．氧气 B．二氧化碳\n答案与解析\n1．B 叶子用它\n制造糖。"
    (question,) = read_questions(text).questions
    assert (question.prompt, question.right, question.comment) == (("叶子白天吸收什么？",), 1, ("叶子用它制造糖。",))


def test_a_chapters_other_lists_are_left_out_and_reported():
    before = "3.1 Planting\n\nTo plant a tree:\n1. dig;\n2. water.\n\n3.2 Multiple choice\n\nOne answer is right.\n\n"
    text = before + typed() + "\n4.1 Animals\n\nA cat has\n"
    assert_read(text)
    assert [note.partition(":")[0] for note in read_questions(text).notes] == ["line 3", "line 9"]


def test_several_chapters_each_with_its_key():
    reading = read_questions(f"# One\n{typed()}\n# Two\n{typed('{n}. ', '{a}) ')}")
    assert "".join("abcd"[q.right] for q in reading.questions) == KEY * 2


def test_a_key_after_each_question():
    text = "1. Two?\nA) 1\nB) 2\nAnswer: B\nCount them.\n2. One?\nA) 1\nB) 2\nANSWER: A"
    found = [(q.prompt, q.right, q.comment) for q in read_questions(text).questions]
    assert found == [(("Two?",), 1, ("Count them.",)), (("One?",), 0, ())]


def test_statements_and_formulas_stay_in_the_prompt():
    text = "Consider\n\n\\[ x^2 \\]\n\nand these claims:\nI. It is even.\nII. It is odd.\na) I\nb) II\nKey\na."
    (question,) = read_questions(text).questions
    assert question.prompt == ("Consider", "\\[ x^2 \\]", "and these claims:", "I. It is even.", "II. It is odd.")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no answer key"),
        ("x\n" * 100_001, "more than 100000 lines"),
        ("Why?\na) x\nb) y\n" * 2001 + "Key\n" + "a.\n" * 2001, "more than 2000 questions"),
        (typed(heading="Afterword"), "no answer key"),
        (typed().replace("a. E.g. nitrates.\n", ""), "4 answer.* 5 question"),
        (typed() + "a. One too many.\n", "6 answer.* 5 question"),
        (typed().replace("b. Divide", "d. Divide"), "line 28: .*option d.* line 10 has only 2"),
        (typed().replace("b. Divide by 2.", "a, b"), "5 question|only|more than one"),
        (typed(entry="{q}. {a}").replace("3. b", "3. a, b"), "more than one option"),
        (typed(entry="{q}. {a}").replace("3. b", "2. b"), "no entry of its own for question 3"),
        (typed(entry="{q}. {comment}"), "names no option|answer"),
        (typed(option="{a}) ").replace("c) Argon", "e) Argon"), "line 4: .*out of sequence"),
        (typed().replace("3. Argon", "5. Argon"), "out of sequence"),
        (typed().replace("4. bulbs", "5. bulbs"), "line 22: .*out of sequence"),
        (typed().replace("A root mostly absorbs:\n", ""), "follow no question"),
        (typed().replace("Argon.", "Neon."), "options are the same"),
        (typed().replace("Argon.", ""), "empty option"),
        (typed().replace("Argon.", "x" * 30_000), "Shorten it"),
    ],
    ids=lambda value: value[:30] if len(value) < 50 else "",
)
def test_a_text_that_could_be_misread_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_questions(text)


@pytest.mark.parametrize("layout", [("", "{n}. "), ("{n}. ", "{n}. "), ("{n}. ", "{a}) ", "{q}. {a}. {comment}")])
def test_losing_one_line_never_moves_a_key_to_another_option(layout):
    lines = typed(*layout).splitlines()
    expected = [options["abcd".index(letter)] for (_, options), letter in zip(QUESTIONS, KEY, strict=True)]
    for lost in range(len(lines)):
        try:
            questions = read_questions("\n".join(lines[:lost] + lines[lost + 1 :])).questions
        except InputError:
            continue
        assert [question.options[question.right][0] for question in questions] == expected, lines[lost]


@given(
    st.lists(st.sampled_from(["1. ", "2. ", "a) ", "b) ", "Key", ":", "\n", "\n", "x", "```", "**", "# ", "²", "٣. "]))
)
def test_any_text_is_read_or_refused_clearly(pieces):
    try:
        reading = read_questions("Why?\n" + "".join(pieces) + "\na) x\nb) y\nKey\n" + "".join(pieces[::-1]))
    except InputError:
        return
    assert all(question.prompt and question.right < len(question.options) for question in reading.questions)
