"""What an exercise is. Authors import these names; `answers`, `draws`, `recurrent` and `slips` are public too."""

from assignments._exercise import Exercise, Matrix, Part, Vector
from assignments._kinds.choice import Choice
from assignments._kinds.code import Code
from assignments._kinds.numeric import Numeric
from assignments._kinds.property import Property
from assignments._kinds.several import Ordering, SelectAll
from assignments._kinds.short_text import ShortText
from assignments._kinds.symbolic import Symbolic
from assignments._kinds.written import Written
from reference._shapes import Array

__all__ = [
    "Array",
    "Choice",
    "Code",
    "Exercise",
    "Matrix",
    "Numeric",
    "Ordering",
    "Part",
    "Property",
    "SelectAll",
    "ShortText",
    "Symbolic",
    "Vector",
    "Written",
]
