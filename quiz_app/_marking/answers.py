"""Marking by question: the list of questions, one answer, and all the answers to one question."""

from itertools import groupby

from grader._course.marks import Outdated
from grader._review import claims, marking, requests
from grader._review.answers import OpenedAnswer
from grader._review.answers import say as rule_text
from grader._review.marking import Pile
from grader._review.rubrics import RubricItem
from quiz_app._marking.screen import Drawn, Screen

PILE = ("kind", "name", "question")  # the parts of the address that name a question


def page(screen: Screen) -> Drawn:
    visit = screen.visit
    if not screen.at("question"):
        claims.release(visit.site, visit.who)
        by_source = groupby(marking.progress(visit.site, visit.who, visit.lang), lambda each: each.source)
        groups = [(source, list(rows)) for source, rows in by_source]
        asked = sum(not each.request.reply for each in requests.received(visit.site, visit.who, visit.lang))
        return screen.draw("questions", {}, groups=groups, asked=asked)
    place = {name: screen.at(name) for name in PILE}
    pile = Pile.open(visit.site, visit.who, place["kind"], place["name"], place["question"], visit.lang)
    handle, saved = screen.at("answer"), ""
    try:
        if screen.sent("form") == "rubric":
            count = pile.change_rubric(_rubric_items(screen, pile), screen.sent("seen"))
            screen.notices.append((screen.say("rubric-saved", count=count), "good"))
        elif screen.sent("form") == "mark":
            _save(screen, pile, handle)
            handle, saved = "", handle
    except Outdated:
        screen.note_conflict()
    if handle:
        return _one_answer(screen, pile, place, *pile.take(handle))
    if not screen.at("all") and (opened := pile.take_next(after=saved or screen.at("after"))):
        return _one_answer(screen, pile, place, opened, visit.who.id, saved)
    claims.release(visit.site, visit.who)
    values = {"pile": pile, "answers": pile.answers(), "rubric": pile.rubric(), "saved": saved, "base": place}
    return screen.draw("answers", {**place, "all": "1"}, ran_out=not screen.at("all"), **values)


def _save(screen: Screen, pile: Pile, handle: str) -> None:
    saved = pile.save(handle, screen.entry(), screen.sent("seen"))
    score = screen.visit.score(saved.points, pile.question.worth)
    text = screen.say("saved-several" if saved.answers > 1 else "saved", score=score, count=saved.answers)
    screen.notices.append((text, "good"))


def _rubric_items(screen: Screen, pile: Pile) -> list[RubricItem]:
    """An input shows rounded points, so an item whose input was left alone keeps its exact ones."""
    stored = {item.id: item.points for item in pile.rubric().items}
    items = []
    for id_ in [*screen.form.get("item", ()), ""]:
        if text := marking.checked_text(screen.sent(f"text-{id_}")):
            untouched = id_ in stored and screen.sent(f"points-{id_}") == screen.typed(stored[id_])
            items.append(RubricItem(id_, text, stored[id_] if untouched else screen.points(f"points-{id_}")))
    return items


def _one_answer(
    screen: Screen, pile: Pile, place: dict[str, str], opened: OpenedAnswer, holder: str, saved: str = ""
) -> Drawn:
    answer, answers, lang = opened.answer, pile.answers(), screen.visit.lang
    obstacle = rule_text(opened.blocked, lang) if opened.blocked else ""
    if holder != screen.visit.who.id:
        obstacle = screen.say("held-by", name=holder)
    return screen.draw(
        "answer",
        {**place, "answer": pile.handle(answer)},
        base=place,
        pile=pile,
        opened=opened,
        answers=answers,
        work=pile.source.work(pile.question, answer, lang),
        rubric=pile.rubric(),
        identical=len(pile.identical(answer, answers)),
        obstacle=obstacle,
        saved=saved,
    )
