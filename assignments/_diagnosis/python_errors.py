"""Says what Python's and NumPy's commonest errors mean for the student who reads one."""

import re
from dataclasses import replace

from assignments._diagnosis.findings import Diagnosis

_MEANINGS = {
    "shapes-do-not-broadcast": r"ValueError: (operands could not be broadcast|non-broadcastable|could not broadcast)",
    "product-shapes-differ": r"ValueError: (matmul: Input operand . has a mismatch|shapes .* not aligned)",
    "joins-unlike-arrays": r"ValueError: (all (the )?input array|setting an array element .* inhomogeneous)",
    "index-past-the-end": r"IndexError: (index -?\d+ is out of bounds|\w+ index out of range)",
    "index-not-whole": r"IndexError: (only integers|arrays used as indices)|TypeError: \w+ indices must be integers",
    "too-many-indices": r"IndexError: too many indices|AxisError: ",
    "array-for-a-number": r"ValueError: The truth value of an array|TypeError: only \S+ arrays can be converted",
    "integer-array": r"UFuncTypeError: Cannot cast ufunc .* to dtype\('int",
    "name-not-defined": r"NameError: |UnboundLocalError: ",
    "unpacks-wrong-count": r"ValueError: (too many|not enough) values to unpack",
}


def with_error(diagnosis: Diagnosis, error: str) -> Diagnosis:
    """Adds what a function raised on the visible example. This comes after marking, and changes no mark."""
    meant = Diagnosis.either(*(name for name, pattern in _MEANINGS.items() if re.match(pattern, error)))
    if meant.explanations and not diagnosis.explanations:
        diagnosis = replace(meant, places=diagnosis.places)
    return replace(diagnosis, error=error)
