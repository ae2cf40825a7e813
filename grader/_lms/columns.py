"""Which column of a downloaded sheet takes each assessment's marks."""

import re
from collections.abc import Callable, Mapping, Sequence

from grader._lms.people import ClassList
from grader._lms.systems import moodle_worksheet
from grader._lms.systems.base import Lms
from grader._lms.text import letters_and_digits
from grader._marks.exported import ExportedMarks

# What may come before a name in a heading, as in "Homework 2: RNN".
_PREFIX = re.compile(r"^(assignment|homework|hw|lab|tarefa|atividade|lista|trabalho|作业) ?\d* ?[:：–-]? ?", re.I)
# The "Homework 1" of the title "Homework 1: clustering".
_NUMBERED_LABEL = re.compile(r"([^:：]*?\d+) ?(?:[:：]|[–—-] )")
_MARK_HEADINGS = {"mark", "marks", "grade", "score", "points", "nota", "pontos", "成绩", "分数", "得分"}


def marks_column(class_list: ClassList, name: str, title: str, heading: str | None) -> int:
    """The column to read an item's marks from: the one that is chosen, or named after it, or else headed "mark"."""
    if heading:
        return _named_column(class_list, heading)
    titles = [letters_and_digits(class_list.lms.title(each)) for each in class_list.sheet.headings]
    for wanted in ({letters_and_digits(name), letters_and_digits(title)} - {""}, _MARK_HEADINGS):
        if fitting := [column for column, each in enumerate(titles) if each in wanted]:
            break
    if len(fitting) != 1:
        problem = f"which column holds the marks? Choose it with --column HEADING. It has: {_headings(class_list)}."
        raise class_list.sheet.error(class_list.sheet.header, problem)
    return fitting[0]


def worksheet_column(class_list: ClassList, heading: str | None) -> int:
    sheet = class_list.sheet
    column = _named_column(class_list, heading) if heading else moodle_worksheet.grade_column(sheet)
    if column is None:
        raise sheet.error(sheet.header, "no column is headed Grade. Name it with --column NAME=HEADING.")
    return column


def titled_columns(class_list: ClassList, found: Sequence[ExportedMarks], chosen: Mapping[str, str]) -> dict[str, int]:
    """By assessment. A heading must be its name, its title or the title's label: "RNN quiz" is not `rnn`."""
    sheet = class_list.sheet
    titles = [class_list.lms.title(heading) for heading in sheet.headings]
    spellings = [{letters_and_digits(title), letters_and_digits(_PREFIX.sub("", title))} - {""} for title in titles]
    columns: dict[str, int] = {}

    def take(name: str, fitting: list[int]) -> None:
        if len(fitting) > 1 or set(fitting) & set(columns.values()):
            headings = " and ".join(repr(sheet.headings[column]) for column in fitting)
            raise sheet.error(
                sheet.header, f"{headings} could take several marks. Choose with --column '{name}=HEADING'."
            )
        if fitting:
            columns[name] = fitting[0]

    for each in found:
        names = {letters_and_digits(each.name), letters_and_digits(each.title)}
        if each.name in chosen:
            take(each.name, [_named_column(class_list, chosen[each.name])])
        else:
            take(each.name, [column for column, spelt in enumerate(spellings) if spelt & names])
    taken = set(columns.values())
    for each in found:
        if each.name not in columns and (label := _NUMBERED_LABEL.match(each.title)):
            take(each.name, [column for column in _columns_called(label[1], titles) if column not in taken])
    if not columns:
        raise sheet.error(
            sheet.header,
            f"no column has the name or title of {', '.join(each.name for each in found)}. "
            f"Choose one with --column '{found[0].name}=HEADING'. It has: {_headings(class_list)}.",
        )
    return columns


def _named_column(class_list: ClassList, heading: str) -> int:
    """The instructor may give the whole heading, or leave out what the LMS adds to the title."""
    sheet = class_list.sheet
    forms: tuple[Callable[[str], str], ...] = (str, Lms().title, class_list.lms.title)
    for form in forms:
        fitting = _columns_called(heading, [form(text) for text in sheet.headings])
        if len(fitting) == 1:
            return fitting[0]
    raise sheet.error(sheet.header, f"not exactly one column is headed {heading!r}. It has: {_headings(class_list)}.")


def _columns_called(wanted: str, titles: Sequence[str]) -> list[int]:
    return [column for column, title in enumerate(titles) if letters_and_digits(title) == letters_and_digits(wanted)]


def _headings(class_list: ClassList) -> str:
    return ", ".join(repr(heading) for heading in class_list.sheet.headings[:60] if heading)
