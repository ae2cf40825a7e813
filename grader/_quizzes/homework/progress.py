"""One student's online homework, for the instructor's screens."""

from dataclasses import replace

from grader._quizzes.homework.standing import Standing, Tries, Try
from grader._quizzes.reports import Progress, TryReport


def progress(found: Standing, revision: int, lang: str) -> Progress:
    mark, roster = found.mark(lang), found.course.roster
    row = Progress(
        student=found.student,
        name=roster[found.student].name if found.student in roster else "",
        state="not-started",
        attempts=tuple(each.view(found.quiz, marked=False) for each in found.attempts),
        points=mark.points,
        max_points=mark.max_points,
        extra_minutes=0,
        note=mark.reason if mark.status == "needs-review" else "",
        ends=found.times.due,
        revision=revision,
        so_far=mark.provisional,
        tries=tuple(_try_report(question, each) for question in found.questions.values() for each in question.made),
    )
    if not found.attempts or mark.status == "missing":
        return row
    return replace(row, state="finished" if found.is_finished else "running")


def _try_report(question: Tries, made: Try) -> TryReport:
    item = made.item
    marked = made.is_spent and not item.fault
    return TryReport(
        exercise=item.exercise,
        number=made.number,
        checked_at=item.saved_at,
        draft=tuple(item.drafted.values()),
        points=made.points if marked else None,
        worth=item.worth,
        share_lost=made.share_lost,
        counts=marked and made is question.best and not item.voided,
    )
