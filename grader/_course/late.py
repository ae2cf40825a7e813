"""How late a hand-in is, and what that costs."""

import math
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path

from assignments.internal import InputError
from grader._course.folder import Course
from grader._course.late_policy import LatePolicy
from grader._course.nbconfig import Config, importing_from

DAY = 86400
MAX_LATE_DAYS = 10_000
STOCK_PLUGINS = ("nbgrader.plugins.LateSubmissionPlugin", "nbgrader.plugins.latesubmission.LateSubmissionPlugin")

# (student, one notebook's points, seconds late) -> points to take off: the contract of nbgrader's plugins
Penalty = Callable[[str, float, float], float | None]


def share_lost(policy: LatePolicy, seconds_late: float) -> float:
    """Nothing within the grace period; past it, every day begun since the deadline counts."""
    if seconds_late <= policy.grace_minutes * 60:
        return 0.0
    if policy.cutoff_days is not None and seconds_late > policy.cutoff_days * DAY:
        return 1.0
    return min(1.0, math.ceil(seconds_late / DAY) * policy.percent_per_day / 100)


def earns_points_for(policy: LatePolicy) -> timedelta | None:
    """How long after the deadline late work still earns something. None if it always does."""
    days = [] if policy.cutoff_days is None else [policy.cutoff_days]
    if policy.percent_per_day:
        days.append(math.ceil(min(100 / policy.percent_per_day, MAX_LATE_DAYS)) - 1)
    return max(timedelta(days=min(days)), timedelta(minutes=policy.grace_minutes)) if days else None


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
