"""Issues assignments, and lets stock nbgrader mark them."""

from grader._release.issue import Release, release

__all__ = ["Release", "release"]
