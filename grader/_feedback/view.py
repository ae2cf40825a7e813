"""What the page's template draws."""

from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup

from assignments.internal import Messages
from assignments.internal.exercises import to_html
from grader._course.marks import question_points
from grader._judge.job import Outcome, Review, Score

say = Messages(__file__)
State = Literal["full", "part", "none", "waiting", "blank"]


@dataclass(frozen=True)
class Points:
    earned: float | None
    most: float
    by_hand: bool = False
    extra: float = 0.0
    blank: bool = False

    @property
    def state(self) -> State:
        if self.earned is None:
            return "waiting"
        if self.earned >= self.most - 1e-9:
            return "full"
        if self.earned > 0:
            return "part"
        return "blank" if self.blank else "none"


@dataclass(frozen=True)
class Output:
    kind: Literal["text", "error", "image", "note"]
    content: str


@dataclass(frozen=True)
class PageItem:
    """`kind` is a macro of the template; `label`, a message's key."""

    kind: Literal["prose", "written", "code", "folded", "unfolded", "box", "points", "parts"]
    html: Markup = Markup()  # noqa: RUF009
    label: str = ""
    name: str = ""
    lines: int = 0
    outputs: tuple[Output, ...] = ()
    points: Points | None = None
    parts: tuple[tuple[str, State, str], ...] = ()  # name, state, remark


@dataclass(frozen=True)
class Section:
    title: Markup | str
    items: tuple[PageItem, ...]
    points: Points | None = None
    group: str = ""  # the notebook, where there are several


def points_for(score: Score, outcome: Outcome, review: Review) -> Points:
    key = score.notebook, score.cell
    extra = review.extra_credit.get(key, 0.0)
    earned = question_points(score.points, review.manual.get(key), extra)
    blank = key in outcome.unanswered
    return Points(earned, score.max_points, key in review.manual, extra, blank)


def comments(review: Review, notebook: str, cell: str) -> list[PageItem]:
    comment = review.comments.get((notebook, cell))
    return [PageItem("box", Markup(to_html(comment)), "comment")] if comment else []
