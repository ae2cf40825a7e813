"""All that is known of one assignment, read once and then asked about student by student."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from assignments.internal import InputError
from grader._course.folder import Course
from grader._course.issued import issued_path, owners, plan_path, read_plan, released
from grader._course.marks import Mark
from grader._course.nbconfig import AUTOGRADE, COURSE
from grader._course.paths import Layout
from grader._course.roster import Student
from grader._homework.autograded import STAMPS, HandIn, read_handin, read_notebooks, stock_graded
from grader._homework.deadlines import Deadlines
from grader._homework.late import Penalty, penalty_rule, read_timestamp
from grader._homework.results import Result, digest_files, read_result
from grader._homework.settled import Decision, read_decisions
from grader._homework.standing import Standing, Timing, awaiting_another_look, spread, weigh
from grader._judge.job import Outcome, Review, Score
from grader._nbgrader.gradebook import NO_ENTRY, Entry, Gradebook, Listing
from grader._nbgrader.posting import Posting, post, post_due_date

MAX_ID_BYTES = 128  # the gradebook's column


@dataclass(frozen=True)
class Case:
    """One student's papers."""

    student: str
    handin: HandIn | None
    result: Result | None
    entry: Entry
    decision: Decision | None

    @property
    def digest(self) -> str:
        return self.handin.digest if self.handin else ""

    @property
    def settled(self) -> float | None:
        return self.decision.points if self.decision else None


@dataclass(frozen=True)
class Ledger:
    course: Course
    name: str
    layout: Layout
    book: Gradebook
    listing: Listing
    entries: Mapping[str, Entry]
    enrolled: Mapping[str, Student]
    submitters: frozenset[str]
    deadlines: Deadlines
    rule: Penalty | None
    decisions: Mapping[str, Decision]

    @classmethod
    def read(cls, course: Course, name: str) -> "Ledger":
        layout = Layout.of(course)
        book = Gradebook(layout)
        listing = find_listing(course, book, name)
        return cls(
            course=course,
            name=name,
            layout=layout,
            book=book,
            listing=listing,
            entries=book.entries(listing),
            enrolled=course.roster or book.students(),
            submitters=frozenset(layout.submitters(name)),
            deadlines=Deadlines.read(course, name, listing),
            rule=penalty_rule(course, name, layout.config),
            decisions=read_decisions(course.root).get(name, {}),
        )

    @property
    def students(self) -> list[str]:
        return sorted({*self.enrolled, *self.submitters})

    def require(self, student: str) -> None:
        if student not in self.enrolled and student not in self.submitters:
            raise InputError(f"No student has the id {student!r}. `gabarito roster list` shows the ids.")

    def chosen(self, asked: tuple[str, ...]) -> list[str]:
        """Those asked for, or else everyone whom `nbgrader_config.py` does not leave out."""
        for student in asked:
            self.require(student)
        pattern = self.layout.config.get(COURSE, "student_id", "*")
        excluded = self.layout.config.get(COURSE, "student_id_exclude", "").split(",")
        return sorted(set(asked)) or [id for id in self.students if fnmatchcase(id, pattern) and id not in excluded]

    def stray_settings(self) -> list[str]:
        """Settings that do nothing, and so are probably misspelt."""
        strangers = sorted(set(self.deadlines.extended) - set(self.students))
        found = [f"course.toml extends {self.name} for {id!r}, and no student has that id." for id in strangers]
        if self.deadlines.extended and not self.deadlines.due:
            found.append(f"course.toml has extensions for {self.name}, but no `due` date.")
        twins = [name for name in self.course.settings.assignments if name.lower() == self.name.lower()]
        return found + [f"[assignments.{name}] does not apply to {self.name}." for name in twins if name != self.name]

    def review(self, case: Case, penalty: float) -> Review:
        """What the student's feedback page shows besides the outcome."""
        settings, entry = self.course.settings, case.entry
        assignment, student = settings.assignment(self.name), self.enrolled.get(case.student)
        remarks = {cell: row.manual_comment for cell, row in entry.comments.items() if row.manual_comment}
        timing, outdated = self.timing(case), case.result.outdated if case.result else {}
        return Review(
            lang=settings.language,
            course_title=settings.title if "title" in settings.model_fields_set else "",
            title=assignment.title or self._lesson_title,
            student_name=student.name if student else "",
            manual=dict(sorted(entry.manual.items())),
            extra_credit=dict(sorted(entry.extra_credit.items())),
            comments=dict(sorted(remarks.items())),
            penalty=penalty,
            seconds_late=timing.seconds_late,
            solutions=assignment.publish_solutions,
            unconfirmed=timing.in_doubt(self.rule) or bool(awaiting_another_look(outdated, entry)),
            settled=case.settled,
            note=case.decision.note if case.decision else "",
        )

    def result_path(self, student: str) -> Path:
        return self.layout.results(self.name) / f"{student}.json"

    def case(self, student: str) -> Case:
        handin = read_handin(self.layout, student, self.name) if student in self.submitters else None
        refusal = self._refusal(student) if handin else ""
        handin = replace(handin, problem=refusal) if handin and refusal else handin
        result = None if refusal else read_result(self.result_path(student))
        case = Case(student, handin, result, self.entries.get(student, NO_ENTRY), self.decisions.get(student))
        return case if not case.decision or case.decision.submission == case.digest else replace(case, decision=None)

    def standing(self, case: Case) -> Standing:
        """Where the student stands by whichever tool graded last, without running anything."""
        if case.settled is not None or (case.handin and case.handin.problem):
            return self.by(case, None)
        if case.result and not self._regraded_by_stock(case.student, case.result):
            if not case.handin:
                return self._waiting(case, "Was graded, but the submission is no longer there.")
            if case.result.submission == case.digest:
                return self.by(case, case.result)
            return self._waiting(case, f"Changed since it was graded. Run `gabarito grade {self.name}`.")
        folder = self.layout.folder("autograded", case.student, self.name)
        if case.entry.grades and (self._covers(case.handin, folder) if case.handin else folder.is_dir()):
            return self.by_gradebook(case)
        if case.handin:
            return self._waiting(case, f"Not graded yet. Run `gabarito grade {self.name}`.")
        expected = self.layout.folder("submitted", case.student, self.name)
        if (stray := Path(f"{expected}.ipynb")).is_file():
            return self._waiting(case, f"{stray.name} lies beside the folder {expected.name}/. Move it inside.")
        return self._waiting(case, "")

    def by(self, case: Case, result: Result | None) -> Standing:
        """Where the student stands if `result` is the marking of their hand-in."""
        worth, timing = self.listing.max_points, self.timing(case)
        if case.decision and case.settled is not None:
            reason = f"Settled by the instructor. {case.decision.note}".strip()
            mark = Mark(case.student, "graded", sum(worth.values()), points=case.settled, reason=reason)
            return Standing(mark, timing, scores=spread(case.settled, worth, case.entry))
        if result is None:
            problem = case.handin.problem if case.handin else ""
            mark = Mark(case.student, "needs-review", sum(worth.values()), reason=problem)
            return Standing(mark, timing, scores={} if case.entry.grades else None)
        standing = weigh(case.student, result.outcome, case.entry, worth, timing, self.rule, result.outdated)
        if owner := result.outcome.carried_variant and self._owners.get(result.outcome.carried_variant):
            return replace(
                standing, mark=replace(standing.mark, reason=f"{standing.mark.reason} It belongs to {owner}.")
            )
        return standing

    @cached_property
    def _lesson_title(self) -> str:
        plan = read_plan(self.course.root, self.name)
        return plan.title if plan else ""

    @cached_property
    def _owners(self) -> dict[str, str]:
        return owners(self.course.root, self.name)

    def by_gradebook(self, case: Case) -> Standing:
        """By the scores that stock nbgrader wrote. With no policy of ours, its penalties stand too."""
        entry, worth = case.entry, self.listing.max_points
        scores = tuple(Score(*cell, worth[cell], row.auto_score) for cell, row in entry.grades.items())
        timing = self.timing(case)
        timing = replace(timing, handed_in=timing.handed_in or entry.timestamp)
        standing = weigh(case.student, Outcome("graded", scores=scores), entry, worth, timing, self.rule, {})
        if not self.rule and entry.penalty and timing.seconds_late:
            penalties = {name: row.late_submission_penalty or 0.0 for name, row in entry.notebooks.items()}
            standing = replace(standing, mark=with_penalty(standing.mark, entry.penalty), penalties=penalties)
        return replace(standing, scores=None)

    def timing(self, case: Case) -> Timing:
        deadline = self.deadlines.of(case.student, case.entry)
        stamp = case.handin.stamps.get(STAMPS[0], b"") if case.handin else b""
        try:
            return Timing(read_timestamp(stamp[:200].decode("utf-8-sig", errors="replace")), deadline)
        except InputError as error:
            return Timing(None, deadline, str(error))

    def posting(self, case: Case, standing: Standing) -> Posting:
        extension = self.deadlines.extension(case.student, case.entry)
        unanswered = case.result.outcome.unanswered if case.result else ()
        return Posting(
            case.student, standing.timing.handed_in, extension, standing.penalties, standing.scores, unanswered
        )

    def post_deadline(self) -> None:
        self.deadlines.note_copies()
        if self.deadlines.due != self.listing.due:
            post_due_date(self.book, self.listing, self.deadlines.due)

    def post(self, postings: list[Posting]) -> None:
        post(self.book, self.listing, postings)

    def _refusal(self, student: str) -> str:
        """Why a folder of this name cannot be marked, whatever it holds."""
        root = self.course.root
        if not student.isprintable() or len(student.encode()) > MAX_ID_BYTES:
            return "The name of this folder cannot be a student's id. Rename it."
        if student not in self.enrolled and not self.layout.config.get(AUTOGRADE, "create_student", True):
            return "Not in the gradebook, and Autograde.create_student is off. Enrol them."
        if plan_path(root, self.name).is_file() and not issued_path(root, self.name, student).is_file():
            return (
                f"Nothing was issued to this id. If it is right, enrol them and run `gabarito release {self.name}`; "
                "if not, rename the folder in submitted/."
            )
        return ""

    def _waiting(self, case: Case, reason: str) -> Standing:
        mark = Mark(case.student, "unmarked" if case.handin else "missing", sum(self.listing.max_points.values()))
        penalties = {name: row.late_submission_penalty for name, row in case.entry.notebooks.items()}
        return Standing(replace(mark, reason=reason), Timing(case.entry.timestamp), penalties)

    def _covers(self, handin: HandIn, autograded: Path) -> bool:
        """Stock nbgrader gives a renamed notebook a zero, which must not pass for a mark."""
        expected = {f"{name}.ipynb" for name in self.listing.notebooks}
        handed_in = {name for name in handin.files if name.lower().endswith(".ipynb")}
        skipped = expected - {path.name for path in autograded.glob("*.ipynb")}
        return stock_graded(handin, autograded) and not (skipped and handed_in - (expected - skipped))

    def _regraded_by_stock(self, student: str, result: Result) -> bool:
        """A result is written before its notebooks, so other notebooks that are newer came from another tool."""
        folder = self.layout.folder("autograded", student, self.name)
        written = self.result_path(student).stat().st_mtime_ns
        notebooks = list(folder.glob("*.ipynb"))
        newer = bool(notebooks) and all(path.stat().st_mtime_ns > written for path in notebooks)
        return newer and digest_files(read_notebooks(folder)) != result.autograded


def with_penalty(mark: Mark, penalty: float) -> Mark:
    def moved(points: float | None) -> float | None:
        return None if points is None else round(max(0.0, points + mark.penalty - penalty), 9)

    return replace(mark, points=moved(mark.points), provisional=moved(mark.provisional), penalty=penalty)


def find_listing(course: Course, book: Gradebook, name: str) -> Listing:
    if (listing := book.listing(name)) and listing.masters:
        return listing
    known = ", ".join(other for other in book.assignment_names() if other != name) or "none"
    ours = released(course.root) or course.roster
    raise InputError(
        f"The gradebook has no assignment {name!r} (it has: {known}). Check the name, or run "
        f"`{'gabarito release' if ours else 'nbgrader generate_assignment'} {name}` first."
    )
