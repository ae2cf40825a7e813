"""One request from a staff page, and the drawing of its reply."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from assignments.answers import parse_number
from assignments.internal import InputError, Messages
from assignments.internal.exercises import to_html
from grader._review.marking import MarkingForm
from grader._review.rubrics import DECIMALS
from quiz_app._show import Tone
from quiz_app._visit import Visit

words = Messages(__file__)


@dataclass(frozen=True)
class Drawn:
    html: str
    place: Mapping[str, str]  # for the address bar
    conflict: bool  # the form was not saved, so the browser keeps what was entered


@dataclass
class Screen:
    visit: Visit
    place: Mapping[str, str]  # the address's query
    form: Mapping[str, list[str]]  # empty unless one was sent
    notices: list[tuple[str, Tone]] = field(default_factory=list)
    conflict: bool = False

    def say(self, key: str, /, **values: object) -> str:
        return words(key, self.visit.lang, **values)

    def at(self, name: str) -> str:
        return self.place.get(name, "")

    def sent(self, name: str) -> str:
        return (self.form.get(name) or [""])[-1]

    def number(self, name: str) -> float | None:
        """None where nothing was typed. Both 1,5 and 1.5 are one and a half."""
        try:
            return parse_number(typed, self.visit.lang) if (typed := self.sent(name).strip()) else None
        except ValueError as error:
            raise InputError(f"{self.say('points')}: {error}") from None

    def points(self, name: str) -> float:
        if (points := self.number(name)) is None:
            raise InputError(self.say("type-points"))
        return points

    def entry(self) -> MarkingForm:
        return MarkingForm(tuple(self.form.get("tick", ())), self.number("extra"), self.sent("comment"))

    def typed(self, value: float | None) -> str:
        """A number as it stands in an input."""
        return "" if value is None else self.visit.number(round(value, DECIMALS), ".10g")

    def student_or(self, student: str, anonymous: str) -> str:
        course = self.visit.site.course
        if course.settings.anonymous_marking:
            return anonymous
        return f"{course.roster[student].name} ({student})" if student in course.roster else student

    def note_conflict(self, text: str = "") -> None:
        self.conflict = True
        self.notices.append((text or self.say("conflict"), "bad"))

    def link(self, **place: str) -> str:
        return "?" + urlencode({"lang": self.visit.lang, **place})

    def draw(self, template: str, place: Mapping[str, str], /, **values: object) -> Drawn:
        shared = {"screen": self, "visit": self.visit, "say": self.say, "link": self.link}
        html = (
            _templates().get_template(f"{template}.html").render(**shared, here=partial(self.link, **place), **values)
        )
        return Drawn(html, place, self.conflict)


@cache
def _templates() -> Environment:
    """Everything is escaped, except `Markup` that was made from text with raw HTML turned off."""
    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    templates.filters["inline"] = lambda markdown: Markup(to_html(markdown, inline=True))
    return templates
