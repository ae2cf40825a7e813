from grader._nbgrader.stock_score import score

__all__ = ["score"]
