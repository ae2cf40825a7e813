"""Brightspace's grade export and zip. The zip names a student by an id that the export lacks, and by their name."""

import re
from contextlib import suppress

from grader._course.roster import Student
from grader._lms.sheets import Sheet
from grader._lms.systems.base import FileName, KnownStudents, Lms, Sender
from grader._lms.text import letters_and_digits, name_words, parse_time

_LAST_COLUMN = "endoflineindicator"
_POINTS = re.compile(r"(?P<title>.*) Points Grade(?: <.*>)?", re.IGNORECASE)
# `13394-80551 - Ana Lima - Mar 5, 2027 105 PM`, as a folder or followed by ` - <file>`. Some institutions add a user
# name or id to the student's name.
_FILE = re.compile(
    r"(?P<id>[0-9]+)-[0-9]+ - (?P<label>.{1,200}?) ?- "
    r"(?P<time>(?:(?!- ).){0,30}\b20[0-9]{2}\b(?:(?! - ).){0,30})(?: - (?P<name>.+))?",
    re.DOTALL,
)


class Brightspace(Lms):
    name = "Brightspace"
    upload_advice = (
        "In Brightspace, choose Grades > Import. The file holds only the students' ids and the filled columns.",
        "In those columns a cell that was left as it was is uploaded too, so fill a fresh export.",
    )
    unknown_sender_advice = (
        "Import Brightspace's grade export, with names, as the roster, or collect the file renamed to STUDENT_ID.ipynb"
    )
    own_files = ("index.html",)
    uploads_every_cell = True

    def wrote(self, sheet: Sheet) -> bool:
        return not {_LAST_COLUMN, "orgdefinedid"}.isdisjoint(map(letters_and_digits, sheet.headings))

    def identifier(self, cell: str) -> str:
        """The `#` keeps a spreadsheet from dropping leading zeros."""
        return cell.removeprefix("#")

    def title(self, heading: str) -> str:
        found = _POINTS.fullmatch(heading)
        return found["title"] if found else heading

    def maximum(self, sheet: Sheet, column: int) -> tuple[int, str] | None:
        found = re.search(r"Max ?Points:? ?([^ >]*)", sheet.headings[column], re.IGNORECASE)
        return (sheet.header, found[1]) if found else None

    def problem_with_column(self, heading: str) -> str:
        if _POINTS.fullmatch(heading):
            return ""
        return f"Brightspace imports no points from {heading!r}. Export again, with 'Points grade' ticked."

    def is_needed_in_upload(self, heading: str) -> bool:
        return letters_and_digits(heading) == _LAST_COLUMN

    def read_file_name(self, name: str, is_folder: bool) -> FileName | None:
        found = _FILE.fullmatch(name)
        if not found or not (is_folder or found["name"]):
            return None
        when = None
        with suppress(ValueError):
            # A file's name cannot hold the colon of 1:05.
            when = parse_time(
                re.sub(r"(?<= )([0-9]{1,2})[_.h]?([0-9]{2})(?=(\s?[AaPp][Mm])?$)", r"\1:\2", found["time"])
            )
        return FileName(found["id"], found["name"] or "", label=found["label"], attempt=found["time"], when=when)

    def sender(self, known: KnownStudents, file: FileName) -> Sender | None:
        """A word is taken for an id only if the other words are that student's name: Ana Reis is not the user `ana`."""
        words = file.label.split()
        for place, word in enumerate(words):
            student = known.course.directory.first(("login", word), ("id", word), ("number", word))
            rest = name_words(" ".join(words[:place] + words[place + 1 :]))
            if student and rest == name_words(known.course.everyone[student].name):
                return Sender(student, "user name")
        namesakes = known.by_name.get(name_words(file.label), [])
        return Sender(namesakes[0], "name", is_certain=False) if len(namesakes) == 1 else None

    def is_someone_else(self, known: KnownStudents, student: Student, file: FileName) -> bool:
        if student.name == student.id:  # the roster has no names
            return False
        on_roster, in_zip = name_words(student.name), name_words(file.label)
        return not (on_roster <= in_zip or in_zip <= on_roster)
