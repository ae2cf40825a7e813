"""How late a hand-in is, and what that costs."""

import math
import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo

from assignments.internal import InputError
from grader._course.folder import Course
from grader._course.nbconfig import Config, importing_from
from grader._course.settings import LatePolicy

DAY = 86400
# nbgrader writes its zone as an abbreviation. Those with two meanings, such as CST and IST, are left out.
ABBREVIATIONS = {
    **{"UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "HKT": 8, "JST": 9, "KST": 9},
    **{"BRT": -3, "EDT": -4, "EST": -5, "CDT": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8, "AEST": 10, "AEDT": 11},
}
STOCK_PLUGINS = ("nbgrader.plugins.LateSubmissionPlugin", "nbgrader.plugins.latesubmission.LateSubmissionPlugin")

# (student, one notebook's points, seconds late) -> points to take off: the contract of nbgrader's plugins
Penalty = Callable[[str, float, float], float | None]


def read_timestamp(text: str) -> datetime | None:
    """The time in a `timestamp.txt`, in UTC. As in nbgrader, a time without a zone is UTC."""
    if not text.strip():
        return None
    clock, zone = re.fullmatch(r"(.*?)(?: ([A-Za-z][\w/+-]*))?", " ".join(text.split())).groups()  # type: ignore[union-attr]
    try:
        moment = datetime.fromisoformat(re.sub(r" (?=[+-]\d)", "", clock))
        return (moment if moment.tzinfo else moment.replace(tzinfo=_zone(zone or "UTC"))).astimezone(UTC)
    except (ValueError, KeyError, OSError, OverflowError):
        raise InputError(
            f"timestamp.txt reads {text.strip()[:60]!r}, which is not a time like 2027-03-01 14:58:23 UTC. Correct it."
        ) from None


def _zone(name: str) -> tzinfo:
    hours = ABBREVIATIONS.get(name.upper())
    return ZoneInfo(name) if hours is None else timezone(timedelta(hours=hours))


def share_lost(policy: LatePolicy, seconds_late: float) -> float:
    """Nothing within the grace period; past it, every day begun since the deadline counts."""
    if seconds_late <= policy.grace_minutes * 60:
        return 0.0
    if policy.cutoff_days is not None and seconds_late > policy.cutoff_days * DAY:
        return 1.0
    return min(1.0, math.ceil(seconds_late / DAY) * policy.percent_per_day / 100)


def penalty_rule(course: Course, name: str, config: Config) -> Penalty | None:
    """The assignment's policy, else the course's, else the plugin in `nbgrader_config.py`."""
    policy = course.settings.assignment(name).late
    if policy is None and course.settings.late.model_dump(exclude_defaults=True):
        policy = course.settings.late
    if policy is not None:
        return lambda _, points, seconds: points * share_lost(policy, seconds)
    plugin = config.get(("AssignLatePenalties",), "plugin_class", STOCK_PLUGINS[0])
    if plugin not in STOCK_PLUGINS:
        return _plugin_rule(plugin, config, course.root)
    method = config.get(("LateSubmissionPlugin",), "penalty_method", "none")
    if method not in ("none", "zero"):
        raise InputError(
            f"nbgrader_config.py: LateSubmissionPlugin.penalty_method is {method!r}, not 'none' or 'zero'."
        )
    return (lambda _, points, seconds: points) if method == "zero" else None


def _plugin_rule(plugin: str | type, config: Config, root: Path) -> Penalty:
    from traitlets.utils.importstring import import_item

    def failed(error: Exception) -> InputError:
        return InputError(f"The late-penalty plugin {plugin} fails with {type(error).__name__}: {error}. Correct it.")

    try:
        with importing_from(root):
            instance = (import_item(plugin) if isinstance(plugin, str) else plugin)(config=config.raw)
    except Exception as error:
        raise failed(error) from error

    def rule(student: str, points: float, seconds: float) -> float | None:
        try:
            penalty = instance.late_submission_penalty(student, points, seconds)
            return None if penalty is None else float(penalty)
        except Exception as error:
            raise failed(error) from error

    return rule


def describe_lateness(seconds: float) -> str:
    span = timedelta(minutes=math.ceil(seconds / 60))
    amounts = (span.days, "d"), (span.seconds // 3600, "h"), (span.seconds // 60 % 60, "min")
    return " ".join(f"{amount} {unit}" for amount, unit in amounts if amount) + " late"
