"""Which questions a student gets in a quiz, in which order and with which numbers."""

from dataclasses import dataclass

from assignments.internal import InputError
from assignments.internal.exercises import LoadedExercise, Variant
from grader._course.folder import Course
from grader._course.site_settings import Quiz


@dataclass(frozen=True)
class PaperQuestion:
    exercise: str
    variant: Variant
    points: float
    slot: str  # the exercise where everyone gets it, or else the pool that it was picked from


def draw_paper(course: Course, name: str, student: str, attempt: int = 1) -> tuple[PaperQuestion, ...]:
    """The same on any machine that has the secret: picks and order come from hashes, not from a generator."""
    if name not in course.settings.quizzes:
        known = ", ".join(course.settings.quizzes) or "none"
        raise InputError(f"course.toml has no [quizzes.{name}]. Its quizzes: {known}.")
    quiz = course.settings.quizzes[name]

    def lot(purpose: str, exercise: str) -> str:
        return course.digest(purpose, student, name, exercise, attempt)

    paper = []
    for index, pool in enumerate(quiz.all_pools):
        picks = sorted(pool.questions, key=lambda exercise: lot("pick", exercise))[: pool.size]
        as_choice = quiz.as_choice if pool.as_choice is None else pool.as_choice
        for exercise in sorted(picks, key=pool.questions.index):
            variant = course.bank.draw(exercise, course.seed(student, name, exercise, attempt), as_choice)
            slot = exercise if pool.size == len(pool.questions) else f"pool/{index}"
            paper.append(PaperQuestion(exercise, variant, pool.points, slot))
    return tuple(sorted(paper, key=lambda question: lot("order", question.exercise)) if quiz.shuffle else paper)


def paper_id(course: Course, name: str, student: str, attempt: int = 1) -> str:
    return course.digest("paper", student, name, attempt)[:8].upper()


def fits_a_form(entry: LoadedExercise) -> bool:
    return entry.kind not in ("code", "written")


def faults(course: Course, quiz: Quiz) -> list[str]:
    """What stops a quiz from being sat."""
    found = []
    for exercise in quiz.exercises:
        try:
            if not fits_a_form(entry := course.bank[exercise]) and quiz.online:
                found.append(f"{exercise} needs a {entry.kind} answer, which belongs in a notebook. Remove it.")
        except InputError as error:
            found.append(str(error))
    return found
