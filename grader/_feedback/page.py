"""Puts the page together: the total, what was repaired, and a section for each exercise."""

import math
from functools import lru_cache, partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from assignments.internal import short_number
from grader._course.marks import total
from grader._feedback.plain import plain_sections
from grader._feedback.view import Section, points_for, say
from grader._judge.job import Job, Outcome, Review

HTML_LANGUAGES = {"pt": "pt-BR", "zh": "zh-Hans"}


def feedback_page(job: Job, outcome: Outcome, review: Review) -> str:
    lang = review.lang
    shares = [points_for(score, outcome, review) for score in outcome.scores]
    earned = total(share.earned for share in shares)
    waiting = review.unconfirmed or any(share.earned is None for share in shares)
    held = review.settled is None and outcome.held(review.manual)
    mark = total([earned], review.penalty) if review.settled is None else review.settled
    return _template().render(
        say=lambda key, **values: say(key, lang, **values),
        number=partial(short_number, lang=lang),
        language=HTML_LANGUAGES.get(lang, lang),
        review=review,
        title=review.title or job.assignment,
        student=review.student_name or job.student,
        total=mark if (shares and not held) or review.settled is not None else None,
        earned=earned,
        most=sum(share.most for share in shares),
        final=review.settled is not None or not (held or waiting),
        held=held,
        late=duration(review.seconds_late, lang),
        reasons=_reasons(outcome, review),
        repairs=[note.text(lang) for note in outcome.repairs],
        sections=_sections(job, outcome, review) if outcome.scores or outcome.notebooks else [],
    )


def holds_keys(page: bytes) -> bool:
    """Read from the page itself, whichever version drew it. A page without keys has a footer that says so."""
    return b'<section id="s1"' in page and b"</footer>" not in page.rpartition(b"</section>")[2]


def with_notice(page: bytes, text: str) -> bytes:
    """The page with a line at its top. One that another tool drew is left as it is."""
    notice = Markup('<main>\n<div class="notice" id="version"><p>{}</p></div>').format(text)
    return page.replace(b"</header>\n<main>", b"</header>\n" + notice.encode(), 1)


def _reasons(outcome: Outcome, review: Review) -> list[str]:
    lang = review.lang
    if outcome.retry:  # what broke in the grader is for the instructor: it could quote a key
        return [say("held-by-us", lang)]
    hidden = ("unread-cell", "unread-file") if review.discreet else ()
    texts = (say("work-elsewhere", lang) if note.key in hidden else note.text(lang) for note in outcome.reasons)
    return list(dict.fromkeys(texts))


def _sections(job: Job, outcome: Outcome, review: Review) -> list[Section]:
    if job.personal is None:
        return list(plain_sections(job, outcome, review))
    from grader._feedback.personal import personal_sections  # loads the exercise model

    return list(personal_sections(job.personal, outcome, review))


def duration(seconds: float, lang: str) -> str:
    hours, minutes = divmod(math.ceil(max(seconds, 0) / 60), 60)
    amounts = {"days": hours // 24, "hours": hours % 24, "minutes": minutes}
    return " ".join(say(unit, lang, n=amount) for unit, amount in amounts.items() if amount)


@lru_cache(maxsize=1)
def _template() -> Template:
    loader = FileSystemLoader(Path(__file__).parent)
    environment = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    return environment.get_template("page.html")
