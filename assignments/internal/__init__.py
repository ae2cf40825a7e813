"""All that `grader` and `quiz_app` may import from `assignments`. It is not public, and may change in any release.

This module is quick to import. `exercises` loads the exercise model; `tools` and `paper`, the exporters.
"""

from assignments._encoding import guess_encoding
from assignments._errors import InputError, invalid
from assignments._messages import LANGUAGES, Language, Messages, short_number, with_decimal_mark
from assignments._notebook.cells import (
    SETUP,
    TEXTBOOK_ID,
    Notebook,
    carried_ids,
    cell_id,
    marked_ids,
    marker,
    only_illustrates,
)

__all__ = [
    "LANGUAGES",
    "SETUP",
    "TEXTBOOK_ID",
    "InputError",
    "Language",
    "Messages",
    "Notebook",
    "carried_ids",
    "cell_id",
    "guess_encoding",
    "invalid",
    "marked_ids",
    "marker",
    "only_illustrates",
    "short_number",
    "with_decimal_mark",
]
