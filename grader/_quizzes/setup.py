"""The exams that a course has, and what is wrong with how they are set up."""

from sqlalchemy import select

from assignments.internal import InputError
from grader._access import oidc
from grader._access.identity import Identity, require_instructor
from grader._access.site import Site
from grader._course.folder import Course
from grader._quizzes import draw
from grader._store import tables


def quizzes(site: Site, who: Identity) -> dict[str, str]:
    require_instructor(who)
    return {name: quiz.title or name for name, quiz in site.course.settings.quizzes.items() if quiz.online}


def problems(site: Site, who: Identity) -> tuple[str, ...]:
    require_instructor(who)
    found = setup_problems(site.course)
    with site.store.reading() as db:
        strays = sorted(set(db.scalars(select(tables.attempts.c.quiz).distinct())) - quizzes(site, who).keys())
    found += tuple(
        f"Attempts at {name!r} give no marks: course.toml has no online quiz of that name." for name in strays
    )
    return (site.problem, *found) if site.problem else found


def setup_problems(course: Course) -> tuple[str, ...]:
    """What course.toml gets wrong about the bank, the roster or the installation."""
    found = []
    for name, quiz in course.settings.quizzes.items():
        found += [f"quizzes.{name}: {fault}" for fault in draw.faults(course, quiz)]
        found += course.unused_dates(name)
    try:
        if course.settings.oidc:
            oidc.client(course.settings.oidc)
    except InputError as error:
        found.append(str(error))
    return tuple(found)
