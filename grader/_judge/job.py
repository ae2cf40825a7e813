"""What marking one submission needs, and what it gives back. Both hold no paths, so they can go to another machine."""

from collections.abc import Container, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from assignments.internal import Messages
from grader._course.contents import Files
from grader._course.settings import LimitSettings

say = Messages(__file__)

# Reasons for review that concern only the cells left without points. Marking those cells by hand ends the review.
# Any other reason concerns the whole submission. Stored results hold these keys, so never rename one.
CELL_REASONS = frozenset(
    {
        *("answer-not-found", "out-of-time", "too-many-points", "unread-cell", "unread-file"),
        *("disk-full", "over-limit", "too-slow", "missing-module", "asks-for-input", "refused", "unexplained"),
        *("provided-cell-failed", "model-fails-too", "caught-failure"),
    }
)


@dataclass(frozen=True)
class Registered:
    """A cell as `gradebook.db` has it: hidden tests included, solutions already cleared."""

    id: str
    cell_type: str
    source: str
    locked: bool
    checksum: str | None
    points: float | None = None  # set for grade and task cells
    solution: bool = False
    task: bool = False


@dataclass(frozen=True)
class Master:
    """One notebook of an assignment. `released` is its file in `release/`, or empty if that is gone."""

    name: str  # without ".ipynb"
    cells: tuple[Registered, ...]
    released: bytes = b""
    kernelspec: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Personal:
    """The variant that was issued to one student, and the course's exercises that it may use."""

    issued: bytes  # issued/<assignment>/<student>.json
    exercises: Files = field(default_factory=dict)  # the course's exercises/ folder


@dataclass(frozen=True)
class Job:
    """One submission to mark. A personal assignment sets `personal`; a plain nbgrader one sets `masters`."""

    student: str
    assignment: str
    files: Files  # as submitted
    masters: tuple[Master, ...] = ()
    personal: Personal | None = None
    support: Files = field(default_factory=dict)  # the instructor's files, laid over the student's
    limits: LimitSettings = field(default_factory=LimitSettings)
    ignored_stderr: str = ""  # nbgrader's `IgnorePattern.pattern`, where it is enabled
    accept_foreign: bool = False  # the instructor has seen that the notebook is another student's, and wants it marked
    checkpoints: Files = field(default_factory=dict)  # Jupyter's saved copies: searched for lost work, never marked


@dataclass(frozen=True)
class Note:
    """A repair or a reason, kept as a key of `messages.toml` so that it can be told in any language."""

    key: str
    values: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # A file's name need not be valid text.
        values = {name: value.encode(errors="replace").decode() for name, value in self.values.items()}
        object.__setattr__(self, "values", values)

    def text(self, lang: str = "en") -> str:
        return say(self.key, lang, **self.values)


@dataclass(frozen=True)
class Unread:
    """A cell or file that may hold work which was not counted. Positions are counted from 0."""

    question: str
    file: str  # as submitted
    position: int | None  # of the cell in that file; None for the whole file
    notebook: str | None  # the autograded notebook that shows the cell, without ".ipynb"
    autograded_position: int | None


@dataclass(frozen=True)
class Score:
    """One grade or task cell. `points` is nbgrader's `auto_score`: None where a person must decide."""

    notebook: str
    cell: str
    max_points: float
    points: float | None
    manual: bool = False  # meant for a person; None points on any other cell mean that it needs review
    exercise: str = ""
    mistakes: tuple[str, ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)  # plain data for the feedback page

    def left_open(self) -> "Score":
        """This score with no points and no diagnosis, for a person to decide."""
        return replace(self, points=None, mistakes=(), details={})


@dataclass(frozen=True)
class Outcome:
    """With `needs-review`, the scores are what could be settled, and may be none at all."""

    status: Literal["graded", "needs-review"]
    reasons: tuple[Note, ...] = ()
    repairs: tuple[Note, ...] = ()
    scores: tuple[Score, ...] = ()
    unanswered: tuple[tuple[str, str], ...] = ()  # (notebook, solution cell): nbgrader's "No response."
    remarks: tuple[str, ...] = ()  # only in results that an earlier version stored: what may have cost points
    carried_variant: str = ""  # of a notebook that was issued to someone else
    retry: bool = False  # the grader failed, not the submission: the next run should try again
    notebooks: Files = field(default_factory=dict)  # for autograded/, by "<name>.ipynb"

    @property
    def reason(self) -> str:
        return " ".join(note.text() for note in self.reasons)

    def held(self, marked_by_hand: Container[tuple[str, str]]) -> bool:
        """Whether the submission still waits for a person. See `CELL_REASONS`."""
        cells = [(score.notebook, score.cell) for score in self.scores if score.points is None and not score.manual]
        only_cells = bool(cells) and all(note.key in CELL_REASONS for note in self.reasons)
        return self.status == "needs-review" and not (only_cells and all(cell in marked_by_hand for cell in cells))

    @property
    def unread(self) -> tuple[Unread, ...]:
        """What the reasons for review point at."""
        places = [note.values for note in self.reasons if note.key in ("unread-cell", "unread-file")]
        return tuple(
            Unread(
                question=place["cells"],
                file=place["file"],
                position=int(place["cell"]) - 1 if "cell" in place else None,
                notebook=place.get("notebook"),
                autograded_position=int(place["autograded_cell"]) - 1 if "autograded_cell" in place else None,
            )
            for place in places
        )

    @property
    def mistakes(self) -> tuple[tuple[str, str], ...]:
        return tuple((score.exercise, mistake) for score in self.scores for mistake in score.mistakes)

    def stored(self) -> dict[str, Any]:
        """As JSON data, without the notebooks."""
        return {
            **{name: value for name, value in vars(self).items() if name != "notebooks"},
            "reasons": [asdict(note) for note in self.reasons],
            "repairs": [asdict(note) for note in self.repairs],
            "scores": [dict(vars(score)) for score in self.scores],
        }

    @classmethod
    def restore(cls, stored: Mapping[str, Any]) -> "Outcome":
        rebuilt: dict[str, Any] = {
            "reasons": tuple(Note(**note) for note in stored["reasons"]),
            "repairs": tuple(Note(**note) for note in stored["repairs"]),
            "scores": tuple(Score(**{**score, "mistakes": tuple(score["mistakes"])}) for score in stored["scores"]),
            "unanswered": tuple(map(tuple, stored["unanswered"])),
            "remarks": tuple(stored.get("remarks", ())),
        }
        return cls(**{**stored, **rebuilt})


@dataclass(frozen=True)
class Review:
    """What a feedback page shows besides the outcome. Cells are keyed by (notebook, grade id)."""

    lang: str = "en"
    course_title: str = ""
    title: str = ""
    student_name: str = ""
    manual: Mapping[tuple[str, str], float] = field(default_factory=dict)  # replaces the cell's automatic points
    extra_credit: Mapping[tuple[str, str], float] = field(default_factory=dict)
    comments: Mapping[tuple[str, str], str] = field(default_factory=dict)
    penalty: float = 0.0  # points
    seconds_late: float = 0.0
    solutions: bool = False
    withheld: tuple[str, ...] = field(default=(), repr=False)  # exercises whose solutions are left out even so
    discreet: bool = field(default=False, repr=False)  # no reason points at a cell, which could pick a right guess
    unconfirmed: bool = False  # a manual mark or the time of the hand-in waits for a person
    settled: float | None = None  # a final mark that the instructor set
    note: str = ""
