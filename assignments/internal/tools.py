"""What an author's commands need: starting, showing, verifying, importing and exporting exercises."""

from assignments._export.groups import draw_group
from assignments._export.moodle import MOODLE, MOODLE_WITH_BOXES
from assignments._export.qti import QTI
from assignments._import.folders import name_for, plan, read_file, refuse_clashes
from assignments._import.lines import LETTERS
from assignments._preview import preview_page
from assignments._scaffold import new_exercise
from assignments._sheet import sheet, sheet_text
from assignments._verify import proof

__all__ = [
    "LETTERS",
    "MOODLE",
    "MOODLE_WITH_BOXES",
    "QTI",
    "draw_group",
    "name_for",
    "new_exercise",
    "plan",
    "preview_page",
    "proof",
    "read_file",
    "refuse_clashes",
    "sheet",
    "sheet_text",
]
