"""The pairs of students whose work a person may want to look at."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from assignments.internal.exercises import Bank
from grader._access.identity import Identity, require_instructor
from grader._access.refusals import Refused
from grader._access.site import Site
from grader._marks.assessment import Assessment
from grader._marks.assessments import assessments
from grader._marks.outside import OutsideAssessment
from grader._marks.papers import Paper
from grader._marks.similarity import texts
from grader._marks.similarity.answers import Lookup
from grader._marks.similarity.evidence import Evidence, Finding

LEAST_CHANCE = 1e-12  # the estimates mean little below this, so none is reported as smaller


@dataclass(frozen=True)
class Pair:
    students: tuple[str, str]
    chance: float  # of its strongest finding, for two students who worked alone
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True)
class CopyReport:
    students: int
    pairs: tuple[Pair, ...]  # the least likely first
    not_compared: tuple[str, ...]  # students whose hand-in has not been graded, or could not be read


def compare(bank: Bank, papers: Sequence[Paper]) -> CopyReport:
    by_pair: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in (*_classmates_notebooks(papers), *Lookup(bank, papers).findings(), *texts.findings(papers)):
        by_pair[finding.students].append(finding)
    pairs = []
    for students, found in by_pair.items():
        evidence = dict.fromkeys(each for finding in found for each in finding.evidence)
        pairs.append(Pair(students, max(LEAST_CHANCE, min(finding.chance for finding in found)), tuple(evidence)))
    pairs.sort(key=lambda pair: (pair.chance, pair.students))
    unread = sorted({paper.student for paper in papers if paper.unread})
    return CopyReport(len({paper.student for paper in papers}), tuple(pairs), tuple(unread))


def _classmates_notebooks(papers: Sequence[Paper]) -> list[Finding]:
    students = {paper.student for paper in papers}
    return [
        Finding((Evidence("notebook", "", "", paper.student, paper.issued_to, 0.0),), 0.0)
        for paper in papers
        if paper.issued_to in students
    ]


def with_answers(found: Sequence[Assessment]) -> dict[str, Assessment]:
    return {each.name: each for each in found if not isinstance(each, OutsideAssessment)}


def choices(site: Site, who: Identity) -> dict[str, Assessment]:
    require_instructor(who)
    return with_answers(assessments(site.course, site.now(), site))


def report_on_site(site: Site, who: Identity, name: str) -> CopyReport:
    if name not in (found := choices(site, who)):
        raise Refused("no-exam")
    return compare(site.course.bank, found[name].papers())
