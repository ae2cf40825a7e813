"""Says to an instructor which keys wait, and for what."""

from collections import defaultdict
from collections.abc import Iterable

from grader._course.folder import Course
from grader._keys.publishing import Source, Wait
from grader._keys.rule import Keys


def cause(course: Course, wait: Wait) -> str:
    """Why the key waits, in words that fit after "because"."""
    if wait.on is None:
        return "it is a draft"
    until = f" until {course.local_time(wait.until)}" if wait.until else ""
    return f"the {wait.on.kind} {wait.on.name} uses it{until}"


def held_by_others(keys: Keys, source: Source, students: Iterable[str]) -> list[str]:
    """Warns of keys that the source has published, but that another assessment still needs kept secret."""
    waiting = defaultdict(list)
    published = [student for student in students if not keys.wait(student, None, source)]
    for exercise in keys.exercises(source):
        for student in published:
            if (wait := keys.wait(student, exercise, source)) and wait.on != source:
                waiting[exercise, cause(keys.course, wait)].append(student)
    return [
        f"{source.name} does not show the key of {exercise} to {some_of(ids)}, because {why}."
        for (exercise, why), ids in waiting.items()
    ]


def given_away(keys: Keys, exercises: Iterable[str]) -> list[str]:
    """Warns of secret keys among exercises that are about to be exported."""
    return [
        f"Keep the answer to {exercise} from students, because {cause(keys.course, wait)}."
        for exercise in exercises
        if (wait := keys.wait(None, exercise))
    ]


def before_publishing_elsewhere(keys: Keys, source: Source) -> list[str]:
    """For a platform that shows marks and diagnoses to the whole class at once, which gives shared keys away."""
    waiting = defaultdict(list)
    for exercise in keys.exercises(source):
        if wait := keys.wait(None, exercise):
            waiting[cause(keys.course, wait)].append(exercise)
    return [
        f"Publishing the marks there now would hint at the answer to each of {some_of(exercises)}, and {why}."
        for why, exercises in waiting.items()
    ]


def some_of(names: list[str], most: int = 5) -> str:
    others = len(names) - most
    return ", ".join(names[:most]) + (f" and {others} more" if others > 0 else "")
