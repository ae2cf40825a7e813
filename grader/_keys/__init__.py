"""Who may see which key, and when. Practice, feedback, exams and exports all ask `Keys.wait`."""

from grader._keys.publishing import Source, Wait
from grader._keys.rule import Keys

__all__ = ["Keys", "Source", "Wait"]
