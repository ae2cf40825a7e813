"""The page that a student reads: one file, with no script and nothing to fetch."""

from grader._feedback.page import duration, feedback_page, holds_keys, with_notice

__all__ = ["duration", "feedback_page", "holds_keys", "with_notice"]
