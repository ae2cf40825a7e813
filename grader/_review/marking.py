"""Marking one question for the whole class, an answer at a time."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from uuid import uuid4

from assignments.internal import InputError
from grader._access.identity import Identity
from grader._access.site import Site
from grader._course.marks import Outdated
from grader._homework.decision_log import Cause
from grader._homework.decisions import MAX_TEXT
from grader._review import claims
from grader._review.answers import Answer, AnswerSource, Marking, OpenedAnswer, QuestionToMark, ReviewRefused
from grader._review.rubrics import (
    Rubric,
    RubricItem,
    check_items,
    marking_locked,
    read_rubric,
    store_if_new,
    write_rubric,
)
from grader._review.sources import source_named, sources


@dataclass(frozen=True)
class MarkingForm:
    """What a marker filled in."""

    ticks: tuple[str, ...] = ()
    extra: float | None = None  # None if nothing was typed
    comment: str = ""


@dataclass(frozen=True)
class Saved:
    points: float
    answers: int  # more than one where some were identical


@dataclass(frozen=True)
class QuestionProgress:
    source: AnswerSource
    question: QuestionToMark
    waiting: int
    answers: int


def progress(site: Site, who: Identity, lang: str) -> list[QuestionProgress]:
    """Of every question that is marked by hand."""
    found = []
    for source in sources(site, who):
        try:
            for question in source.questions(lang):
                if question.by_hand:
                    answers = source.answers(question)
                    found.append(
                        QuestionProgress(source, question, sum(each.waiting for each in answers), len(answers))
                    )
        except InputError as error:  # the instructor's page of reviews shows it; the others can still be marked
            logging.getLogger("gabarito").warning("%s cannot be marked: %s", source.name, error)
    return found


@dataclass(frozen=True)
class Pile:
    """One question's answers, as one marker works through them."""

    site: Site
    who: Identity
    source: AnswerSource
    question: QuestionToMark

    @classmethod
    def open(cls, site: Site, who: Identity, kind: str, name: str, question_id: str, lang: str = "en") -> "Pile":
        source = source_named(site, who, kind, name)
        question = source.question(question_id, lang)
        if not question.by_hand:  # its points change only by a request, or by the instructor
            raise ReviewRefused("not-found")
        return cls(site, who, source, question)

    @property
    def name(self) -> str:
        return f"{self.source.kind}/{self.source.name}/{self.question.id}"

    def rubric(self) -> Rubric:
        return read_rubric(self.source, self.question)

    def handle(self, answer: Answer) -> str:
        """Names an answer without naming its student. It differs from question to question."""
        return self.source.course.digest("answer", self.name, answer.key)[:10]

    def answers(self) -> list[Answer]:
        """In a shuffled order that is always the same."""
        return sorted(self.source.answers(self.question), key=self.handle)

    def identical(self, answer: Answer, answers: Sequence[Answer]) -> list[Answer]:
        """The others that a save of this answer would mark too: those with no mark, or with the same as its own."""
        if answer.marking and answer.marking.by_request:
            return []
        wanted = self._fingerprint(answer)
        return [
            other
            for other in answers
            if other.key != answer.key
            and (other.waiting or (other.marking and other.marking == answer.marking))
            and self._fingerprint(other) == wanted
        ]

    def take(self, handle: str) -> tuple[OpenedAnswer, str]:
        """The answer, and who is marking it: this marker, unless another already is."""
        opened = self._opened(handle, self.answers())
        return opened, claims.claim(self.site, self.who, self.name, self._fingerprint(opened.answer))

    def take_next(self, after: str = "") -> OpenedAnswer | None:
        """The first waiting answer past that handle which no other marker holds, going round to the start."""
        with marking_locked(self.source):  # without the lock, another marker could save this answer meanwhile
            answers = self._catch_up()
            for answer in sorted(answers, key=lambda each: self.handle(each) <= after):
                if answer.waiting and not (opened := self.source.open(self.question, answer.key)).blocked:
                    holder = claims.claim(self.site, self.who, self.name, self._fingerprint(answer))
                    if holder == self.who.id:
                        return opened
        return None

    def save(self, handle: str, form: MarkingForm, seen: str) -> Saved:
        """Marks the answer and those identical to it.

        `seen` is the version that the marker read. If it is no longer current, `Outdated` is raised.
        """
        with marking_locked(self.source):
            answers = self.answers()
            opened = self._opened(handle, answers)
            marking = marking_from(form, self.source, self.question, opened, self.who)
            if opened.answer.marking == marking and not opened.answer.waiting:
                return Saved(marking.points, 1)  # sent twice
            if opened.version != seen:
                raise Outdated
            others = self.identical(opened.answer, answers)
            self.source.give(self.question, opened, marking, "marked")
            copies = sum(self._give_if_unchanged(other, marking, "identical") for other in others)
            return Saved(marking.points, 1 + copies)

    def change_rubric(self, items: Sequence[RubricItem], seen: str) -> int:
        """An item with no id is new. Returns how many answers' points changed."""
        check_items(items, self.question.worth)
        with marking_locked(self.source):
            if self.rubric().version != seen:
                raise Outdated
            named = tuple(replace(item, id=item.id or uuid4().hex[:8]) for item in items)
            rubric, before = Rubric(named, self.who.id), self.answers()
            if not all(rubric.knows(each.marking.ticks) for each in before if each.marking):
                raise ReviewRefused("item-in-use")
            write_rubric(self.source, self.question, rubric)
            return self._apply_rubric(before)

    def _fingerprint(self, answer: Answer) -> str:
        return self.source.fingerprint(self.question, answer)

    def _opened(self, handle: str, answers: Sequence[Answer]) -> OpenedAnswer:
        for answer in answers:
            if self.handle(answer) == handle:
                return self.source.open(self.question, answer.key)
        raise ReviewRefused("not-found")

    def _catch_up(self) -> list[Answer]:
        """Finishes what a stopped server left undone, and marks new answers that are identical to a marked one."""
        answers = self.answers()
        if self._apply_rubric(answers):
            answers = self.answers()
        given: dict[str, set[Marking]] = defaultdict(set)
        for answer in answers:
            if answer.marking and answer.marking.marker and not answer.marking.by_request and not answer.waiting:
                given[self._fingerprint(answer)].add(answer.marking)
        copied = 0
        for answer in answers:
            if answer.waiting and len(markings := given[self._fingerprint(answer)]) == 1:
                copied += self._give_if_unchanged(answer, next(iter(markings)), "identical")
        return self.answers() if copied else answers

    def _apply_rubric(self, answers: Sequence[Answer]) -> int:
        rubric, changed = self.rubric(), 0
        for answer in answers:
            if (old := answer.marking) and old.ticks and rubric.knows(old.ticks):
                points = rubric.points(old.ticks, old.extra, answer.worth)
                if points != old.points:
                    new = replace(old, points=points, marker=rubric.changed_by)
                    changed += self._give_if_unchanged(answer, new, "rubric")
        return changed

    def _give_if_unchanged(self, answer: Answer, marking: Marking, cause: Cause) -> bool:
        opened = self.source.open(self.question, answer.key)
        # Ticks that are on record follow the rubric even while the answer cannot be marked: they may count again.
        if opened.answer == answer and (cause == "rubric" or not opened.blocked):
            with suppress(Outdated):
                self.source.give(self.question, opened, marking, cause)
                return True
        return False


def marking_from(
    form: MarkingForm, source: AnswerSource, question: QuestionToMark, opened: OpenedAnswer, who: Identity
) -> Marking:
    """Checks a form and works out its points. Call it while `marking_locked`."""
    rubric, worth, extra = read_rubric(source, question), opened.answer.worth, form.extra or 0.0
    if opened.blocked:
        raise ReviewRefused(opened.blocked)
    if not form.ticks and form.extra is None:
        raise ReviewRefused("nothing-given")
    if not rubric.knows(form.ticks):
        raise ReviewRefused("item-gone")
    if extra and not 0 <= rubric.sum_of(form.ticks, extra) <= worth:
        raise ReviewRefused("points-range", worth=f"{worth:g}")
    if form.ticks:
        store_if_new(source, question, rubric)
    points, ticks = rubric.points(form.ticks, extra, worth), tuple(sorted(set(form.ticks)))
    return Marking(points, ticks, extra if ticks else points, checked_text(form.comment), who.id)


def checked_text(typed: str, limit: int = MAX_TEXT) -> str:
    """As it can be stored: PostgreSQL refuses a NUL, and UTF-8 a lone surrogate."""
    text = typed.replace("\r\n", "\n").replace("\0", "").encode(errors="replace").decode().strip()
    if len(text) > limit:
        raise ReviewRefused("too-long", limit=limit)
    return text
