"""Who is looking at the page, and how things are written in their language."""

from dataclasses import dataclass
from datetime import datetime

from assignments.internal import Language, Messages, short_number, with_decimal_mark
from grader._access.identity import Identity
from grader._access.site import Site
from grader._feedback import duration

_messages = Messages(__file__)


@dataclass(frozen=True)
class Visit:
    site: Site
    who: Identity
    lang: Language

    def say(self, key: str, /, **values: object) -> str:
        return _messages(key, self.lang, **values)

    def number(self, value: float, form: str | None = None) -> str:
        return with_decimal_mark(format(value, form), self.lang) if form else short_number(value, self.lang)

    def score(self, points: float, out_of: float) -> str:
        return f"{self.number(points)}\N{NBSP}/\N{NBSP}{self.number(out_of)}"

    def duration(self, minutes: float) -> str:
        if minutes != round(minutes) or minutes < 60:
            return self.say("exam-minutes", minutes=self.number(minutes))
        return duration(60 * minutes, self.lang)

    def time(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.site.course.zone):%H:%M:%S}"

    def date(self, moment: datetime) -> str:
        return self.site.course.time_to_show(moment, self.lang)


@dataclass(frozen=True)
class Phrases:
    """A catalogue of messages, said in the visitor's language."""

    messages: Messages

    def __call__(self, visit: Visit, key: str, /, **values: object) -> str:
        return self.messages(key, visit.lang, **values)
