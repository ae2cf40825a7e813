"""An online exam's written answers."""

from dataclasses import dataclass, replace

from assignments.internal import InputError
from grader._access.identity import Identity
from grader._access.site import Site
from grader._course.contents import digest
from grader._homework.decision_log import Cause
from grader._judge.repair.reading import Cell
from grader._quizzes import attempts, written
from grader._quizzes.attempts import StoredAttempt
from grader._quizzes.items import Item
from grader._review import notebook_work
from grader._review.answers import (
    Answer,
    AnswerSource,
    Marking,
    OpenedAnswer,
    QuestionToMark,
    Work,
    model_answer,
    prose,
    say,
)


@dataclass(frozen=True)
class ExamAnswers(AnswerSource):
    """An answer's key is its attempt's id."""

    kind = "exam"
    site: Site

    @property
    def title(self) -> str:
        return self.course.settings.quizzes[self.name].title or self.name

    def questions(self, lang: str) -> list[QuestionToMark]:
        """Those that were issued too, since an answer waits for its mark even if the exam no longer lists it."""
        with self.site.store.reading() as db:
            issued = written.issued_exercises(db, self.name)
        pools = self.course.settings.quizzes[self.name].all_pools
        listed = {exercise: pool.points for pool in pools for exercise in pool.questions}
        found = []
        for exercise, worth in (listed | issued).items():
            try:
                entry = self.course.bank[exercise]
            except InputError:  # the dashboard tells of it, and holds its students
                continue
            if entry.by_hand:
                found.append(QuestionToMark(exercise, entry.title(lang), worth, True, exercise))
        return found

    def answers(self, question: QuestionToMark) -> list[Answer]:
        with self.site.store.snapshot() as db:
            by_student = attempts.of_class(db, self.course, self.site.now(), self.name)
        all_count = self.course.settings.quizzes[self.name].keep == "best"
        return [
            _answer(attempt, item)
            for made in by_student.values()
            for attempt in made
            for item in attempt.items
            if item.exercise == question.id
            and (item.override is not None or (attempt.finished_at and (all_count or attempt is made[-1])))
        ]

    def fingerprint(self, question: QuestionToMark, answer: Answer) -> str:
        return answer.contents

    def open(self, question: QuestionToMark, key: str) -> OpenedAnswer:
        attempt, item = self._read(question, key)
        blocked = ""
        if attempt.finished_at is None:
            blocked = "still-running"
        elif item.voided:
            blocked = "is-voided"
        return OpenedAnswer(_answer(attempt, item), written.version(attempt, item), blocked)

    def work(self, question: QuestionToMark, answer: Answer, lang: str) -> Work:
        _, item = self._read(question, answer.key)
        cells = [Cell("markdown", text) for text in item.typed.values()]
        return Work(
            question=(prose(item.variant.text("prompt", item.language or lang)),),
            answer=tuple(notebook_work.students_item(cell, "answer-cell", {}, lang) for cell in cells),
            model=model_answer(item.variant, lang),
        )

    def give(self, question: QuestionToMark, opened: OpenedAnswer, marking: Marking, cause: Cause) -> None:
        attempt, item = self._read(question, opened.answer.key)
        signer = Identity("assistant", marking.marker)  # marking needs no wider role, whoever does it
        if cause == "rubric" and opened.answer.marking:
            marking = replace(marking, marker=opened.answer.marking.marker)
        how = {"ticks": marking.ticks, "extra": marking.extra, "comment": marking.comment, "marker": marking.marker}
        reason = say(f"cause-{cause}", self.course.settings.language)
        written.mark_written(self.site, signer, attempt, item.number, marking.points, how, reason, opened.version)

    def _read(self, question: QuestionToMark, key: str) -> tuple[StoredAttempt, Item]:
        with self.site.store.snapshot() as db:
            attempt = attempts.by_id(db, self.course, self.site.now(), int(key))
        return attempt, next(item for item in attempt.items if item.exercise == question.id)


def _answer(attempt: StoredAttempt, item: Item) -> Answer:
    marking = None
    if item.override is not None:
        how = item.how_marked
        ticks, extra = tuple(how.get("ticks", ())), how.get("extra", item.override)
        marking = Marking(item.override, ticks, extra, how.get("comment", ""), how.get("marker", ""))
    automatic = None if item.answers else 0.0
    waiting = item.waiting and not item.voided
    return Answer(str(attempt.id), attempt.student, item.worth, automatic, marking, waiting, _contents(item))


def _contents(item: Item) -> str:
    text = "\n".join(line.rstrip() for typed in item.typed.values() for line in typed.splitlines() if line.strip())
    prompt = (
        item.variant_json
        if item.auto_mark.fault
        else item.variant.words_only.text("prompt", "en") + item.variant.beyond_words
    )
    return digest(repr((prompt, item.worth, text)))
