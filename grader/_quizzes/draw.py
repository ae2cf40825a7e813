"""Which questions a student gets in a quiz, in which order and with which numbers."""

from dataclasses import dataclass

from assignments.internal import InputError
from assignments.internal.exercises import Variant
from grader._course.folder import Course
from grader._course.site_settings import Quiz


@dataclass(frozen=True)
class DrawnQuestion:
    exercise: str
    variant: Variant
    points: float
    slot: str  # the exercise where everyone gets it, or else the pool that it was picked from


def draw_questions(course: Course, name: str, student: str, attempt: int = 1) -> tuple[DrawnQuestion, ...]:
    """The same on any machine that has the secret: picks and order come from hashes, not from a generator."""
    if name not in course.settings.quizzes:
        known = ", ".join(course.settings.quizzes) or "none"
        raise InputError(f"course.toml has no [quizzes.{name}]. Its quizzes: {known}.")
    quiz = course.settings.quizzes[name]

    def sort_key(purpose: str, exercise: str) -> str:
        return course.digest(purpose, student, name, exercise, attempt)

    for exercise in quiz.exercises:
        course.bank.refuse_draft(exercise)
    drawn = []
    for index, pool in enumerate(quiz.all_pools):
        picks = sorted(pool.questions, key=lambda exercise: sort_key("pick", exercise))[: pool.size]
        for exercise in sorted(picks, key=pool.questions.index):
            seed = course.seed(student, name, exercise, attempt)
            variant = course.bank.draw(exercise, seed, quiz.asks_as_choice(exercise))
            slot = exercise if pool.size == len(pool.questions) else f"pool/{index}"
            drawn.append(DrawnQuestion(exercise, variant, pool.points, slot))
    if quiz.shuffle:
        drawn.sort(key=lambda question: sort_key("order", question.exercise))
    return tuple(drawn)


def paper_id(course: Course, name: str, student: str) -> str:
    """The code printed on a student's paper copy, which has the questions of attempt 1."""
    return course.digest("paper", student, name, 1)[:8].upper()


def faults(course: Course, quiz: Quiz) -> list[str]:
    """What stops a quiz from starting."""
    found = []
    for exercise in quiz.exercises:
        try:
            course.bank.refuse_draft(exercise)
            entry = course.bank[exercise]
            if quiz.online and entry.runs_code:
                found.append(f"{exercise} needs a {entry.kind} answer, which belongs in a notebook. Remove it.")
            elif quiz.online and entry.has_data_files:
                found.append(f"{exercise} has data files, which come only with a notebook. Remove it.")
            if quiz.is_homework and entry.by_hand:
                found.append(f"{exercise} needs a written answer, which cannot be checked at once. Remove it.")
        except InputError as error:
            found.append(str(error))
    return found
