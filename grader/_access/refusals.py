"""The error that refuses a visitor's request, with its reason in their language."""

from assignments.internal import InputError, Messages

say = Messages(__file__)

SIGN_IN_REASONS = ("wrong-code", "too-many-guesses", "provider-failed", "not-enrolled")


class Refused(InputError):
    """`reason` is a key of `messages`. A subclass may name another catalogue."""

    messages = say

    def __init__(self, reason: str, **values: object) -> None:
        self.reason = reason
        self.values = values
        super().__init__(self.text("en"))

    def text(self, lang: str) -> str:
        return self.messages(self.reason, lang, **self.values)


def sign_in_text(reason: str, lang: str) -> str:
    """The reason comes from the address bar, so it may be anything."""
    return say(reason, lang) if reason in SIGN_IN_REASONS else ""
