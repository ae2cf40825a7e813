"""Practice. A ticket names one question, so that nothing is kept for a visitor between two requests."""

import random
import re
import secrets
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

from sqlalchemy import select

from assignments.internal import InputError
from assignments.internal.exercises import CHAPTER_QUIZ, Bank, LoadedExercise, Marked, Variant, mark
from grader._access.identity import Identity
from grader._access.refusals import Refused, say
from grader._access.site import Site
from grader._keys import Keys
from grader._quizzes import asking
from grader._quizzes.views import Question, Review, Topic
from grader._store.tables import practice

BUILT_IN_TOPICS = ("rnn-structure", "rnn-gradients", "language-model", "som-training", "som-evaluation", "other")
RECENT_ANSWERS = 10  # answers in a topic's score
MAX_ANSWERS_KEPT = 5000  # answers for each student
MAX_REDRAWS = 50

History = Sequence[tuple[str, float]]  # exercise and share of its points, oldest first


def chapter_quiz(site: Site, who: Identity) -> tuple[str, ...]:
    names = CHAPTER_QUIZ if site.course.settings.built_in_unit else ()
    return tuple(filter(None, (_ticket(site, who, name) for name in names)))


def topics(site: Site, who: Identity, lang: str) -> tuple[Topic, ...]:
    history = _history(site, who)
    found = []
    for topic, names in _by_topic(site, who).items():
        shares = [share for name, share in history if name in names]
        score = fmean(shares[-RECENT_ANSWERS:]) if shares else None
        found.append(Topic(topic, topic_title(topic, lang), len(names), len(shares), score))
    return tuple(found)


def topic_title(topic: str, lang: str) -> str:
    return say(f"topic-{topic}", lang) if topic in BUILT_IN_TOPICS else topic


def exercise_of(ticket: str) -> str:
    return ticket.rpartition(".")[0]


def topic_of(site: Site, ticket: str) -> str | None:
    entry = _practisable(site.course.bank).get(exercise_of(ticket))
    return entry.topic if entry else None


def next_ticket(site: Site, who: Identity, topic: str, shown: Sequence[str] = ()) -> str:
    """`shown` lists the exercises that this visitor was given lately, answered or skipped, oldest first.

    The rest of the topic comes before any of those. Then those last got wrong are likelier, after a pause.
    """
    history = _history(site, who)
    latest = dict(history)
    names = _by_topic(site, who).get(topic, set())
    seen = [name for name in shown or [name for name, _ in history[-1:]] if name in names]
    too_soon = seen[-max(len(names) // 2, 1) :]

    def place_in_queue(name: str) -> tuple[bool, bool, bool, float]:
        random_wait = random.expovariate(1.1 - latest.get(name, 0))  # shorter after a lower score
        return name in seen[-1:], name in too_soon, name in seen, random_wait

    for name in sorted(names, key=place_in_queue):
        if ticket := _ticket(site, who, name):
            return ticket
    raise Refused("no-practice")


def weakest_ticket(site: Site, who: Identity, shown: Sequence[str] = ()) -> str:
    for topic in sorted(topics(site, who, "en"), key=lambda topic: (_strength(topic), random.random())):
        try:
            return next_ticket(site, who, topic.id, shown)
        except Refused:
            continue
    raise Refused("no-practice")


def is_weakest(site: Site, who: Identity, topic: str | None) -> bool:
    strengths = {each.id: _strength(each) for each in topics(site, who, "en")}
    return topic in strengths and strengths[topic] == min(strengths.values())


def _strength(topic: Topic) -> float:
    """A topic not tried yet is weaker than one with full marks, and stronger than any other."""
    return 0.999 if topic.score is None else topic.score


def question(site: Site, who: Identity, ticket: str, lang: str, answers: asking.Answers | None = None) -> Question:
    """With `answers`, it also says how they would be read."""
    variant = _variant(site, who, ticket)
    return asking.question(variant, asking.valid_answers(variant, answers or {}), lang)


def answer(site: Site, who: Identity, ticket: str, answers: asking.Answers, lang: str) -> Review:
    """Only a student's first answer to a ticket counts towards their progress, since the review shows the key."""
    variant = _variant(site, who, ticket)
    typed = asking.valid_answers(variant, answers)
    marked = mark(variant, typed, lang)
    verdicts = {part.verdict for part in marked.parts}
    if "malformed" in verdicts or verdicts == {"blank"}:
        raise Refused("unreadable" if "malformed" in verdicts else "blank")
    if who.role == "student":
        _record(site, who.id, ticket, variant.id, marked)
    return asking.review(variant, asking.question(variant, typed, lang), marked, lang)


def _variant(site: Site, who: Identity, ticket: str) -> Variant:
    """Checked at every use, because a visitor can make a ticket up, or keep one until an exam is set."""
    exercise, _, nonce = ticket.rpartition(".")
    course, student = site.course, _student(who)
    if exercise in _practisable(course.bank) and re.fullmatch(r"[0-9a-f]{1,32}", nonce):
        with site.store.reading() as db:
            keys = Keys(course, site.now(), student, db)
            if keys.wait(student, exercise):
                raise Refused("no-question")
            for redraw in range(MAX_REDRAWS if course.bank[exercise].parametrized else 1):
                # The visitor is in the seed: else a student could spot what is withheld by comparing with a guest.
                seed = int(course.digest("practice", who.id, ticket, redraw)[:32], 16)
                variant = _drawn(course.bank, exercise, seed)
                if not keys.wait(student, exercise, variant=variant):
                    return variant
    raise Refused("no-question")


def _student(who: Identity) -> str | None:
    return who.id if who.role == "student" else None


def _ticket(site: Site, who: Identity, exercise: str) -> str | None:
    ticket = f"{exercise}.{secrets.token_hex(6)}"
    try:
        _variant(site, who, ticket)
    except InputError:
        return None
    return ticket


@lru_cache(maxsize=1024)
def _drawn(bank: Bank, exercise: str, seed: int) -> Variant:
    return bank.draw(exercise, seed)


def _offered(site: Site, who: Identity) -> dict[str, LoadedExercise]:
    """To practise a question is to see its key."""
    course, student = site.course, _student(who)
    keys = Keys(course, site.now(), student)
    return {name: entry for name, entry in _practisable(course.bank).items() if not keys.wait(student, name)}


@lru_cache(maxsize=4)
def _practisable(bank: Bank) -> dict[str, LoadedExercise]:
    found = {}
    for name in bank.ids:
        try:
            entry = bank[name]
        except InputError:
            continue  # one being written must not end practice; `gabarito verify` names its fault
        if not (entry.runs_code or entry.by_hand or entry.has_data_files):
            found[name] = entry
    return found


def _by_topic(site: Site, who: Identity) -> dict[str, set[str]]:
    found = defaultdict(set)
    for name, entry in _offered(site, who).items():
        found[entry.topic].add(name)
    return {topic: found[topic] for topic in (*BUILT_IN_TOPICS, *sorted(found)) if topic in found}


def _history(site: Site, who: Identity) -> History:
    if who.role != "student":
        return ()
    query = select(practice.c.exercise, practice.c.share).filter_by(student=who.id).order_by(practice.c.at)
    with site.store.reading() as db:
        return [(name, share) for name, share in db.execute(query)]


def _record(site: Site, student: str, ticket: str, exercise: str, marked: Marked) -> None:
    theirs = select(practice.c.at).where(practice.c.student == student)
    with site.store.writing(student) as db:
        if db.scalar(theirs.where(practice.c.ticket == ticket)) is None:
            row = {"exercise": exercise, "share": marked.fraction, "mistakes": list(marked.mistakes), "at": site.now()}
            db.execute(practice.insert(), {"student": student, "ticket": ticket, **row})
            if oldest := db.scalar(theirs.order_by(practice.c.at.desc()).offset(MAX_ANSWERS_KEPT).limit(1)):
                db.execute(practice.delete().where(practice.c.student == student, practice.c.at <= oldest))
