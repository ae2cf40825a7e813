"""One stored question as the screens show it, with or without its key."""

from dataclasses import replace

from assignments.internal import InputError
from assignments.internal.exercises import blamed, mark
from grader._access.refusals import say
from grader._quizzes import asking, written
from grader._quizzes.items import Item
from grader._quizzes.views import Question, Review


def shown(item: Item, lang: str) -> Question:
    """One exercise that is broken or gone must not stop the rest of the attempt from being answered and handed in."""
    try:
        with blamed(item.bank[item.exercise]):
            question = item.question(lang)
    except InputError:
        return _unavailable(item, lang)
    by_part = item.version_by_part
    versions = tuple(by_part.get(field.name, 0) for field in question.fields)
    return replace(question, max_points=item.worth, number=item.number, saved_at=item.saved_at, versions=versions)


def reviewed(item: Item, lang: str) -> Review:
    try:
        if item.auto_mark.fault:
            raise InputError(item.auto_mark.fault)
        with blamed(item.bank[item.exercise]):
            if item.variant.exercise.by_hand:
                return written.review(item, shown(item, lang), lang)
            found = asking.review(item.variant, shown(item, lang), mark(item.variant, item.typed, lang), lang)
    except InputError:
        found = Review(item.exercise, _unavailable(item, lang), 0, (), "")
    return replace(found, points=item.points, voided=item.voided, overridden=item.override is not None)


def _unavailable(item: Item, lang: str) -> Question:
    return Question(item.exercise, say("unavailable", lang), (), item.worth, item.number, item.saved_at)
