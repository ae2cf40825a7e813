"""Typesetting a paper exam. Importing this needs the `paper` extra."""

from assignments._export.paper import Paper, typeset
from assignments._export.typesetting import Typesetter

__all__ = ["Paper", "Typesetter", "typeset"]
