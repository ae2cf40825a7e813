"""Proves exercises by answering them: rightly, not at all, and with each mistake."""
