"""Drawing, showing and marking exercises, and building notebooks from them."""

from assignments._bank import CHAPTER_QUIZ, Bank, blamed
from assignments._display import Shown
from assignments._html import mathml, to_html
from assignments._kinds.choice import Choice, picked
from assignments._kinds.code import Arguments, Code, Failed, copied
from assignments._kinds.numeric import Numeric
from assignments._lesson import Lesson, lesson_folders, read_lesson
from assignments._loading import LoadedExercise
from assignments._marking import Marked, PartMark, mark, read_typed
from assignments._notebook.exercise_cells import Form, answer_code, answer_line, exercise_cells
from assignments._notebook.exercise_cells import say as notebook_words
from assignments._notebook.handout import notebook, notebook_text
from assignments._variant import KEY, Asked, Variant

__all__ = [
    "CHAPTER_QUIZ",
    "KEY",
    "Arguments",
    "Asked",
    "Bank",
    "Choice",
    "Code",
    "Failed",
    "Form",
    "Lesson",
    "LoadedExercise",
    "Marked",
    "Numeric",
    "PartMark",
    "Shown",
    "Variant",
    "answer_code",
    "answer_line",
    "blamed",
    "copied",
    "exercise_cells",
    "lesson_folders",
    "mark",
    "mathml",
    "notebook",
    "notebook_text",
    "notebook_words",
    "picked",
    "read_lesson",
    "read_typed",
    "to_html",
]
