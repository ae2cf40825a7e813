"""Drawing, showing and marking exercises, and building notebooks from them."""

from assignments._across_variants import (
    answer_numbers,
    differences_that_matter,
    key_numbers,
    on_common_inputs,
    ordinary_answers,
)
from assignments._bank import CHAPTER_QUIZ, Bank, blamed
from assignments._data_files import joined, read_files, write_files
from assignments._diagnosis.feedback_text import diagnosis_text
from assignments._diagnosis.findings import Diagnosis
from assignments._diagnosis.python_errors import with_error
from assignments._html import mathml, to_html
from assignments._kinds.base import KEY, Control, Numbers
from assignments._kinds.code import Failed
from assignments._lesson import Lesson, lesson_file, lesson_folders, read_lesson
from assignments._loading import LoadedExercise
from assignments._marking import Marked, PartMark, mark
from assignments._notebook.exercise_cells import Form, answer_code, exercise_cells
from assignments._notebook.exercise_cells import say as notebook_words
from assignments._notebook.handout import notebook, notebook_text
from assignments._pictures import without_pictures
from assignments._variant import FIRST_RULE, NEWEST_RULE, Asked, Variant

__all__ = [
    "CHAPTER_QUIZ",
    "FIRST_RULE",
    "KEY",
    "NEWEST_RULE",
    "Asked",
    "Bank",
    "Control",
    "Diagnosis",
    "Failed",
    "Form",
    "Lesson",
    "LoadedExercise",
    "Marked",
    "Numbers",
    "PartMark",
    "Variant",
    "answer_code",
    "answer_numbers",
    "blamed",
    "diagnosis_text",
    "differences_that_matter",
    "exercise_cells",
    "joined",
    "key_numbers",
    "lesson_file",
    "lesson_folders",
    "mark",
    "mathml",
    "notebook",
    "notebook_text",
    "notebook_words",
    "on_common_inputs",
    "ordinary_answers",
    "read_files",
    "read_lesson",
    "to_html",
    "with_error",
    "without_pictures",
    "write_files",
]
