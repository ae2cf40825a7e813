"""Requests for another look, as staff see them."""

from grader._course.marks import Outdated
from grader._review import requests
from grader._review.answers import ReviewRefused
from grader._review.answers import say as rule_text
from grader._review.rubrics import read_rubric
from quiz_app._marking.screen import Drawn, Screen


def page(screen: Screen) -> Drawn:
    visit, handle = screen.visit, screen.at("request")
    if screen.sent("form") == "reply" and _reply(screen, handle):
        handle = ""
    if not handle:
        return screen.draw("requests", {}, received=requests.received(visit.site, visit.who, visit.lang))
    found = requests.received_one(visit.site, visit.who, handle, visit.lang)
    opened = found.opened()
    return screen.draw(
        "request",
        {"request": handle},
        found=found,
        opened=opened,
        work=found.source.work(found.question, opened.answer, visit.lang),
        rubric=read_rubric(found.source, found.question),
        obstacle=rule_text(opened.blocked, visit.lang) if opened.blocked else "",
    )


def _reply(screen: Screen, handle: str) -> bool:
    visit = screen.visit
    entry = screen.entry() if screen.form.keys() & {"tick", "extra"} else None
    try:
        requests.answer(visit.site, visit.who, handle, screen.sent("reply"), entry, screen.sent("seen"))
    except Outdated:
        screen.note_conflict()
    except ReviewRefused as refusal:
        if refusal.reason != "already-answered":
            raise
        screen.note_conflict(refusal.text(visit.lang))
    else:
        screen.notices.append((screen.say("reply-sent"), "good"))
    return not screen.conflict
