"""Who may see which key, and when. Practice, feedback, exams and exports all ask `Keys.wait`."""

from grader._keys.assessments import Source, Wait
from grader._keys.rule import Keys

__all__ = ["Keys", "Source", "Wait"]
