"""LTI 1.3: launches from an LMS, its class list, and marks sent back to it.

The libraries of the `lti` extra are imported where they are used, so that a course without [lti] needs none of them.
"""
