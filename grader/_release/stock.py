from grader._nbgrader.stock import PersonalCells

__all__ = ["PersonalCells"]
