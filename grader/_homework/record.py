"""What is on record for one student in one assignment."""

from dataclasses import dataclass

from grader._course.contents import Files, digest
from grader._course.handins import HandIn
from grader._homework.decision_log import Decision, MarkByHand, Settle
from grader._homework.results import Result
from grader._nbgrader.gradebook import CellKey, StudentRows


@dataclass(frozen=True)
class StudentRecord:
    """A student's hand-in, its latest result, their rows in the gradebook, and the decisions by staff."""

    student: str
    handin: HandIn | None
    result: Result | None
    rows: StudentRows
    decisions: tuple[Decision, ...]

    @property
    def digest(self) -> str:
        return self.handin.digest if self.handin else ""

    @property
    def stamps(self) -> Files:
        return self.handin.stamps if self.handin else {}

    @property
    def can_be_graded(self) -> bool:
        return self.handin is not None and not self.handin.problem

    @property
    def is_held_as_someone_elses(self) -> bool:
        """Whether the notebook is a classmate's or the class's copy. Staff may accept it all the same."""
        reasons = self.current_result.outcome.reasons if self.current_result else ()
        return any(reason.key in ("someone-elses", "class-copy") for reason in reasons)

    @property
    def current_result(self) -> Result | None:
        """The result, if it is that of the hand-in that counts now."""
        return self.result if self.result and self.result.submission == self.digest else None

    @property
    def settlement(self) -> tuple[Settle, str]:
        """What was last settled, and why. It lapses when the student hands in something else."""
        for decision in reversed(self.decisions):
            if isinstance(decision.change, Settle):
                if decision.handin == self.digest and decision.change != Settle():
                    return decision.change, decision.why
                break
        return Settle(), ""

    @property
    def settled_points(self) -> float | None:
        return self.settlement[0].points

    def version(self, cell: CellKey | None = None) -> str:
        """Changes whenever what a person decides on does. With `cell`, other cells' marks do not count."""
        rows = self.rows
        by_hand = rows.manual, rows.extra_credit, rows.manual_comments
        if cell is None:
            return digest(self.digest, repr(([sorted(each.items()) for each in by_hand], len(self.decisions))))
        times_marked = sum(isinstance(each.change, MarkByHand) and each.change.cell == cell for each in self.decisions)
        return digest(self.digest, repr([each.get(cell) for each in by_hand]), str(times_marked))
