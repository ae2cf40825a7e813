"""`collect`: from a download to `submitted/`."""

import glob
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from assignments.internal import InputError
from grader._course.folder import Course
from grader._homework.assignment import assignment_names
from grader._lms.downloads import open_download
from grader._lms.matching import Match, StudentMatcher, Unplaced
from grader._lms.participants import Participants, read_worksheet, submission_times
from grader._lms.people import read_people
from grader._lms.sent_files import by_sender
from grader._lms.storing import Collected, Collector


@dataclass(frozen=True)
class Collection:
    collected: tuple[Collected, ...]
    unplaced: tuple[Unplaced, ...]
    missing: tuple[str, ...]  # students who have handed nothing in, here or before
    worksheet: Path | None
    has_local_times: bool  # some came from files' names, which give no time zone


def collect(course: Course, assignment: str, path: Path, worksheet: Path | None = None) -> Collection:
    """Nothing is stored until the whole download has been read and accepted."""
    names = assignment_names(course)
    if assignment not in names and not course.paths.folder("source", ".", assignment).is_dir():
        raise InputError(f"{assignment} has not been released. This course has: {', '.join(names) or 'nothing yet'}.")
    if course.root.is_relative_to(path.resolve()):
        raise InputError(f"{path} holds the course itself, solutions and all. Give a folder with just the hand-ins.")
    participants, times = Participants.load(course, assignment), {}
    if worksheet := worksheet or _worksheet_beside(course, path):
        class_list = read_worksheet(course, worksheet)
        participants.learn(course, assignment, class_list)
        times = submission_times(course, class_list)
    matcher = StudentMatcher(course, assignment, participants.students)
    collector = Collector(course, assignment, path, participants, times)
    with open_download(path) as download:
        if not download.entries and not download.skipped:
            raise InputError(f"{path} holds no files.")
        matches: dict[str, list[Match]] = defaultdict(list)
        for match in matcher.match(by_sender(download, lambda name: matcher.student_named(name) is not None)):
            matches[match.student].append(match)
            for file in match.sent.files:
                if path.is_file() and not file.is_notebook:
                    file.entry.read()  # finds damage in the zip; the notebooks have been read already
        unplaced = [*(Unplaced(file, reason) for file, reason in download.skipped), *matcher.unplaced]
        collected = []
        for student in sorted(matches):
            try:
                collected.append(collector.store(student, matches[student]))
            except InputError as error:
                unplaced.append(Unplaced(str(matches[student][0].sent.place), str(error)))
    participants.save(course, assignment)
    missing = tuple(student for student in course.roster if not course.submitted(student, assignment).exists())
    for participant in sorted(times):
        if (student := participants.students.get(participant, "")) in missing:
            unplaced.append(Unplaced(str(worksheet), f"it says that {student} handed in, but nothing was collected"))
    has_local_times = any(match.sent.named.when for found in matches.values() for match in found)
    return Collection(tuple(collected), tuple(unplaced), missing, worksheet, has_local_times)


def _worksheet_beside(course: Course, path: Path) -> Path | None:
    """Moodle names the two downloads `<course>-<assignment>-<n>.zip` and `Grades-<the same>.csv`."""
    if not path.is_dir() and path.suffix != ".zip":
        return None
    stem = glob.escape(path.name.removesuffix(".zip"))
    for pattern in (f"{stem}.csv", f"*-{stem}.csv"):
        sheets = sorted(path.parent.glob(pattern))
        try:
            found = [sheet for sheet in sheets if read_people(sheet, course.settings.language).is_worksheet]
        except InputError as error:
            raise InputError(f"{error} If it is not this download's worksheet, rename it.") from error
        if len(found) > 1:
            raise InputError(f"{found[0]} and {found[1]} could both be the worksheet. Choose with --worksheet FILE.")
        if found:
            return found[0]
    return None
