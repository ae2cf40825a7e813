"""The dashboard's view of common mistakes: what each one is, an example, and who made it."""

import streamlit as st

from grader._marks import mistakes
from grader._marks.mistakes import CommonMistake, ShownExample
from quiz_app._pages.staff import say
from quiz_app._show import html, notice, prose, tag
from quiz_app._visit import Visit

NAMES_IN_SIGHT = 8  # a longer list is folded


def view(visit: Visit, section: str | None) -> None:
    found = mistakes.common_mistakes(visit.site, visit.who, visit.lang, section)
    if not found:
        notice(say(visit, "no-mistakes"))
    for each in found:
        with st.container(border=True):
            _card(visit, each)
    if len(found) == mistakes.SHOWN:
        notice(say(visit, "most-common", count=mistakes.SHOWN))


def _card(visit: Visit, mistake: CommonMistake) -> None:
    places = {"exams": mistake.in_exams, "practice": mistake.in_practice, "notebooks": mistake.in_notebooks}
    counts = say(visit, "mistake-counts", students=mistake.students, **places)
    if mistake.in_homework:
        counts += " · " + say(visit, "in-homework", count=mistake.in_homework)
    st.markdown(f"### {prose(mistake.title)}")
    st.markdown(prose(mistake.description or say(visit, "mistake-undescribed")))
    if mistake.example:
        _example(visit, mistake.example)
    names = say(visit, "made-by", names=", ".join(mistake.makers))
    html(tag("p", counts, class_="gb-detail"))
    if len(mistake.makers) > NAMES_IN_SIGHT:
        html(tag("details", tag("summary", say(visit, "who-made-it")), tag("p", names), class_="gb-detail"))
    else:
        html(tag("p", names, class_="gb-detail"))


def _example(visit: Visit, example: ShownExample) -> None:
    label = "example-real" if example.is_real else "example-made-up"
    if example.typed or example.chosen:
        html(tag("p", tag("b", say(visit, label))))
    if example.typed:
        html(tag("pre", example.typed, class_="gb-example", tabindex=0))
    for text in example.chosen:
        st.markdown(prose(text))
    with st.expander(say(visit, "question-and-key")):
        st.markdown(prose(example.prompt))
        if example.key:
            html(tag("p", tag("b", say(visit, "right-answer"))))
            st.markdown(prose(example.key))
