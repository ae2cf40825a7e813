"""Accounts for everything that a student wrote, so that nothing goes unread while they lose points.

`additions` lists what differs from the issued notebook. `gathering` brings it to its question where the meaning is
plain. After marking, `doubts` and `trials` decide whether the rest could have earned the lost points, and `holding`
holds those questions for a person.
"""
