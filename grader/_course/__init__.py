"""The course folder: its settings, secret, roster and paths."""
