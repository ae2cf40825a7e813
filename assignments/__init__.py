"""What an exercise is. Authors import these names; every other module but `answers` is private."""

from assignments._exercise import Exercise, Matrix, Part, Vector
from assignments._kinds.choice import Choice
from assignments._kinds.code import Code
from assignments._kinds.numeric import Numeric
from assignments._kinds.symbolic import Symbolic
from assignments._kinds.written import Written

__all__ = ["Choice", "Code", "Exercise", "Matrix", "Numeric", "Part", "Symbolic", "Vector", "Written"]
