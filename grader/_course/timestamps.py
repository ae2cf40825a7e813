"""nbgrader's `timestamp.txt`, which says when a folder was handed in."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from assignments.internal import InputError

TIMESTAMP = "timestamp.txt"
# nbgrader writes its zone as an abbreviation. Those with two meanings, such as CST and IST, are left out.
ABBREVIATIONS = {
    **{"UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "HKT": 8, "JST": 9, "KST": 9},
    **{"BRT": -3, "EDT": -4, "EST": -5, "CDT": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8, "AEST": 10, "AEDT": 11},
}


def timestamp_file(when: datetime) -> bytes:
    return f"{when:%Y-%m-%d %H:%M:%S.%f %Z}".encode()


def read_timestamp(content: bytes) -> datetime | None:
    """In UTC. As in nbgrader, a time without a zone is UTC. Day and month are never guessed."""
    text = " ".join(content[:200].decode("utf-8-sig", errors="replace").split())
    if not text:
        return None
    named = re.fullmatch(r"(?P<clock>.*) (?P<zone>[A-Za-z][\w/+-]*)", text)
    clock, zone = (named["clock"], named["zone"]) if named else (text, "UTC")
    try:
        moment = datetime.fromisoformat(re.sub(r" (?=[+-]\d)", "", clock))
        return (moment if moment.tzinfo else moment.replace(tzinfo=_zone(zone))).astimezone(UTC)
    except (ValueError, KeyError, OSError, OverflowError):
        raise InputError(
            f"{TIMESTAMP} reads {text[:60]!r}, which is not a time like 2027-03-01 14:58:23 UTC. Correct it."
        ) from None


def _zone(name: str) -> tzinfo:
    hours = ABBREVIATIONS.get(name.upper())
    return ZoneInfo(name) if hours is None else timezone(timedelta(hours=hours))
