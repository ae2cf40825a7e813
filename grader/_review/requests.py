"""`requests/<assignment>/<student>.json`: a student asks for one exercise to be looked at again, and gets a reply."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter

from grader._access.identity import Identity, require_staff, student_id
from grader._access.site import Site
from grader._course.folder import Course
from grader._course.locks import locked
from grader._course.marks import Outdated
from grader._course.stored_list import StoredList
from grader._homework.assignment import assignment_names
from grader._homework.version_marks import is_published
from grader._keys import Keys
from grader._review.answers import OpenedAnswer, QuestionToMark, ReviewRefused
from grader._review.marking import MarkingForm, checked_text, marking_from
from grader._review.notebook_answers import NotebookAnswers, cell_of
from grader._review.rubrics import DECIMALS, marking_locked

MAX_TEXT = 2000  # characters in a reason or a reply
MAX_PER_EXERCISE = 3


@dataclass(frozen=True)
class Reply:
    text: str
    who: str
    when: datetime
    before: float | None  # the exercise's points, without any late penalty
    after: float | None


@dataclass(frozen=True)
class Request:
    question: str
    reason: str
    when: datetime
    reply: Reply | None = None


@dataclass(frozen=True)
class OwnRequests:
    """What a student sees under one assignment."""

    may_ask_about: tuple[QuestionToMark, ...]
    made: tuple[tuple[QuestionToMark, Request], ...]  # oldest first


@dataclass(frozen=True)
class Received:
    """A request as staff see it."""

    handle: str
    source: NotebookAnswers
    question: QuestionToMark
    student: str
    position: int  # among the student's requests
    request: Request

    def opened(self) -> OpenedAnswer:
        return self.source.open(self.question, self.student)

    @property
    def marker(self) -> str:
        """Whom it goes to: whoever marked the answer. Empty if it was marked automatically or in another tool."""
        if self.request.reply:
            return self.request.reply.who
        marking = self.opened().answer.marking
        return marking.marker if marking else ""


_REQUESTS = StoredList("requests", TypeAdapter(tuple[Request, ...]))


def own_requests(site: Site, who: Identity, name: str, lang: str) -> OwnRequests:
    course, student = site.course, student_id(site, who)
    settings = course.settings.assignment(name)
    if not settings.publish_feedback or name not in assignment_names(course):
        return OwnRequests((), ())
    made = _REQUESTS.read(_path(course, name, student))
    if not (made or settings.take_requests) or not is_published(Keys(course, site.now(), student), name, student):
        return OwnRequests((), ())
    source = NotebookAnswers(course, name)
    questions = {question.id: question for question in source.questions(lang)}
    record = source.assignment.record(student)

    def may_ask(question: QuestionToMark) -> bool:
        earlier = [request for request in made if request.question == question.id]
        row = record.rows.grades.get(cell_of(question))
        has_points = row is not None and (row.auto_score, row.manual_score) != (None, None)
        return has_points and len(earlier) < MAX_PER_EXERCISE and all(request.reply for request in earlier)

    offered = tuple(filter(may_ask, questions.values())) if settings.take_requests else ()
    return OwnRequests(offered, tuple((questions[each.question], each) for each in made if each.question in questions))


def ask(site: Site, who: Identity, name: str, question_id: str, reason: str) -> None:
    course, student = site.course, student_id(site, who)
    if not (reason := checked_text(reason, MAX_TEXT)):
        raise ReviewRefused("no-reason")
    with locked(course.root / "requests", "requests"):
        if all(question.id != question_id for question in own_requests(site, who, name, "en").may_ask_about):
            raise ReviewRefused("cannot-ask", limit=MAX_PER_EXERCISE)
        path = _path(course, name, student)
        _REQUESTS.write(path, [*_REQUESTS.read(path), Request(question_id, reason, site.now())])


def received(site: Site, who: Identity, lang: str) -> list[Received]:
    """Oldest first. An instructor gets all; an assistant their own, and those that go to nobody in particular."""
    return [each for each in _all(site, who, lang) if _is_for(who, each)]


def received_one(site: Site, who: Identity, handle: str, lang: str = "en") -> Received:
    for each in _all(site, who, lang):
        # Once it is answered anyone may look, so that the slower of two markers is shown the other's reply.
        if each.handle == handle and (each.request.reply or _is_for(who, each)):
            return each
    raise ReviewRefused("not-found")


def answer(site: Site, who: Identity, handle: str, text: str, form: MarkingForm | None, seen: str) -> None:
    """Replies, and gives that one exercise the points of `form` if they differ. The late policy still applies."""
    source = received_one(site, who, handle).source
    if not (text := checked_text(text, MAX_TEXT)):
        raise ReviewRefused("no-reply")
    with marking_locked(source):
        found = received_one(site, who, handle)
        opened = found.opened()
        if reply := found.request.reply:
            if (reply.who, reply.text) == (who.id, text):
                return  # sent twice
            raise ReviewRefused("already-answered", name=reply.who)
        if opened.version != seen:
            raise Outdated
        before = after = opened.answer.points
        if form is not None and _differs(form, opened):
            old = opened.answer.marking
            marking = marking_from(
                replace(form, comment=old.comment if old else ""), source, found.question, opened, who
            )
            source.give(found.question, opened, marking, "request")
            after = marking.points
        with locked(source.course.root / "requests", "requests"):
            path = _path(source.course, source.name, found.student)
            made = list(_REQUESTS.read(path))
            made[found.position] = replace(found.request, reply=Reply(text, who.id, site.now(), before, after))
            _REQUESTS.write(path, made)


def _differs(form: MarkingForm, opened: OpenedAnswer) -> bool:
    """A reply that changes nothing must leave an automatic mark automatic, so that regrading still reaches it."""
    old = opened.answer.marking
    ticks, extra = (old.ticks, old.extra) if old else ((), opened.answer.automatic)
    if extra is None or (form.extra is None and not form.ticks):
        return True
    return set(form.ticks) != set(ticks) or round(form.extra or 0.0, DECIMALS) != round(extra, DECIMALS)


def _all(site: Site, who: Identity, lang: str) -> list[Received]:
    require_staff(who)
    course, found = site.course, []
    for name in assignment_names(course):
        if students := [path.stem for path in (course.root / "requests" / name).glob("*.json")]:
            source = NotebookAnswers(course, name)
            questions = {question.id: question for question in source.questions(lang)}
            for student in set(students).intersection(source.assignment.students):
                for position, request in enumerate(_REQUESTS.read(_path(course, name, student))):
                    handle = course.digest("request", name, student, position)[:10]
                    if question := questions.get(request.question):
                        found.append(Received(handle, source, question, student, position, request))
    return sorted(found, key=lambda each: (each.request.when, each.handle))


def _is_for(who: Identity, request: Received) -> bool:
    return who.role == "instructor" or request.marker in ("", who.id)


def _path(course: Course, name: str, student: str) -> Path:
    return course.root / "requests" / name / f"{student}.json"
