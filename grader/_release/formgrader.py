from grader._nbgrader.formgrader import MarkersView

__all__ = ["MarkersView"]
