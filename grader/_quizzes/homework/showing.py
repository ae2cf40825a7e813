"""What a student's screen is handed of an online homework. Only a `Review` holds a key."""

from dataclasses import dataclass, replace
from datetime import datetime

from grader._access.identity import Identity
from grader._access.site import Site
from grader._keys import Wait
from grader._quizzes import asking, item_views
from grader._quizzes.homework import working
from grader._quizzes.homework.standing import Standing, Tries, Try
from grader._quizzes.views import Question, Review


@dataclass(frozen=True)
class ShownTry:
    number: int
    question: Question  # with the checked answers, or else the draft
    spent: bool
    earned: float  # before the late penalty
    share_lost: float
    overridden: bool
    review: Review | None  # None while the key must wait: a part's verdict or a mistake's text would rule out options
    hint: str


@dataclass(frozen=True)
class ShownQuestion:
    exercise: str
    tries: tuple[ShownTry, ...]
    allowed: int
    best: float
    shared: bool
    can_earn: bool
    voided: bool
    broken: bool
    key_on_request: bool
    key_at: datetime | None  # when a key that must wait is expected, if that is known


def questions(site: Site, who: Identity, name: str, lang: str) -> tuple[Standing, list[ShownQuestion]]:
    found = working.open_homework(site, who, name)
    with site.store.reading() as db:
        waits = {exercise: found.key_wait(db, exercise) for exercise in found.questions}
    return found, [_shown_question(found, each, waits[exercise], lang) for exercise, each in found.questions.items()]


def with_answers(found: Standing, exercise: str, answers: asking.Answers, lang: str) -> Question:
    """The latest try, saying how these answers would be read."""
    variant = found.questions[exercise].item.variant
    return asking.question(variant, asking.valid_answers(variant, answers), lang)


def _shown_question(found: Standing, question: Tries, wait: Wait | None, lang: str) -> ShownQuestion:
    could_reopen = len(question.spent) < question.allowed and question.best.points < question.item.worth
    on_request = question.shared and not wait and could_reopen and not question.knows_key
    may_see = not wait and not on_request and not found.mode_fault
    return ShownQuestion(
        exercise=question.item.exercise,
        tries=tuple(_shown_try(each, may_see and (each.is_spent or question.shared), lang) for each in question.made),
        allowed=question.allowed,
        best=question.best.points,
        shared=question.shared,
        can_earn=found.can_earn(question),
        voided=question.item.voided,
        broken=bool(question.item.auto_mark.fault),
        key_on_request=on_request,
        key_at=wait.until if wait else None,
    )


def _shown_try(made: Try, with_key: bool, lang: str) -> ShownTry:
    item = made.item
    question, hint = item_views.shown(item, lang), ""
    if not item.auto_mark.fault:
        hint = item.variant.text("hint", lang)
        if item.draft:
            question = replace(asking.question(item.variant, item.drafted, lang), max_points=item.worth)
    review = item_views.reviewed(item, lang) if with_key else None
    overridden = item.override is not None
    return ShownTry(made.number, question, made.is_spent, item.points, made.share_lost, overridden, review, hint)
