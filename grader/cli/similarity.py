"""`gabarito similarity`: the copy report."""

from itertools import zip_longest
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli._output import JsonFlag, print_json, print_table, print_warnings

if TYPE_CHECKING:
    from grader._marks.similarity.evidence import Evidence

CAUTION = "A match does not show who copied, or that anyone did. Read the work and ask the students. No mark changed."


def register(app: typer.Typer) -> None:
    app.command()(similarity)


def similarity(
    assignment: Annotated[str, typer.Argument(help="A graded assignment, or a quiz.")], as_json: JsonFlag = False
) -> None:
    """List answers that are right for a classmate instead of their author, and near-identical written answers."""
    from dataclasses import asdict

    from assignments.internal import InputError
    from grader._course.folder import open_course
    from grader._marks.assessments import assessments
    from grader._marks.similarity.report import LEAST_CHANCE, compare, with_answers

    course = open_course()
    found = with_answers(assessments(course))
    if assignment not in found:
        raise InputError(f"{assignment} has no answers to compare. This course has: {', '.join(found) or 'none yet'}.")
    report = compare(course.bank, found[assignment].papers())
    if unread := report.not_compared:
        some = ", ".join(unread[:10]) + (", ..." if len(unread) > 10 else "")
        fix = f"Run `gabarito grade {assignment}`, and settle what it holds."
        print_warnings([f"{len(unread)} hand-in(s) could not be compared: {some}. {fix}"])
    if as_json:
        return print_json({"assignment": assignment, **asdict(report)})
    for pair in report.pairs:
        about = "under" if pair.chance <= LEAST_CHANCE else "about"
        odds = float(f"{1 / pair.chance:.1g}")
        print(f"\n{' and '.join(pair.students)}: by chance, {about} 1 pair in {odds:,.0f}")
        for evidence in pair.evidence:
            _print_evidence(evidence)
    print(f"{assignment}: {len(report.pairs)} pair(s) to look at among {report.students} students.")
    if report.pairs:
        print(CAUTION)


def _print_evidence(evidence: "Evidence") -> None:
    author, classmate = evidence.author, evidence.classmate
    title = f"{evidence.question} {evidence.part}"
    headings = [f"Right for {author}", f"Right for {classmate}"]
    keys = [evidence.right_for_author, evidence.right_for_classmate]
    if evidence.kind == "notebook":
        print(f"  {author} handed in the notebook that was issued to {classmate}.")
    elif evidence.kind == "answer":
        print_table([f"{author} answered", *headings], [[evidence.answer, *keys]], title)
    else:
        lines = zip_longest(evidence.answer.splitlines(), evidence.classmate_answer.splitlines())
        print_table([f"{author} wrote", f"{classmate} wrote"], lines, title)
        if evidence.kind == "function":
            print_table(headings, [keys], f"The function of {author} does what was asked of {classmate}")
