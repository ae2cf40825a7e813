"""The words and usual shares of the mistakes that any exercise can have."""

import tomllib
from functools import cache
from pathlib import Path

from assignments._diagnosis.findings import Finding
from assignments._messages import Messages

_GENERAL, _SLIPS = "general.messages.toml", "slips.messages.toml"
_CATALOGUES = {name: Messages(__file__, name) for name in (_GENERAL, _SLIPS)}

# A mistake of form, or one detail of the specification misread: the method is all there.
_MINOR = {
    *("outputs-in-other-order", "output-missing", "transposed", "flattened", "rounds-the-result", "wrong-factor"),
    *("textbook-specification", "drops-a-minus", "starts-at-zero", "always-tanh"),
    *("forgets-to-divide", "wrong-divisor", "forgets-the-half", "forgets-bias", "forgets-output-bias"),
    *("wrong-smoothing", "wrong-last-state", "sigma-not-squared"),
    *("other-kernel", "other-metric", "fixed-settings", "keeps-one-too-many", "keeps-one-too-few"),
}
# The answer lacks what the exercise is about, shows too little to tell, or may be a classmate's.
_WORTHLESS = {
    *("all-zero", "missing-return", "returns-its-input", "entries-in-other-order", "cut-short", "other-specification"),
    *("never-passes-state", "keeps-first-state", "only-winner-moves", "never-clips"),
}


@cache
def _catalogue_of() -> dict[str, Messages]:
    paths = {name: Path(__file__).with_name(name) for name in _CATALOGUES}
    return {key: _CATALOGUES[name] for name, path in paths.items() for key in tomllib.loads(path.read_text("utf-8"))}


def shared_mistake_text(mistake: str, lang: str) -> str:
    """Empty if the mistake is not a shared one."""
    catalogue = _catalogue_of().get(mistake)
    return catalogue.template(mistake, lang) if catalogue else ""


def usual_share(finding: Finding) -> float | None:
    """What a function that is right but for this mistake usually earns."""
    mistake = finding.name
    if mistake == "wrong-factor" and not finding.detail:  # a factor with no name may be a classmate's number
        return 0
    if mistake not in _catalogue_of():
        return None
    if mistake in _WORTHLESS:
        return 0
    return 0.75 if mistake in _MINOR else 0.5
