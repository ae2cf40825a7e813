"""What every reader of typed text shares: plain characters, and refusals in the student's language."""

import re
import unicodedata

from assignments._errors import InputError
from assignments._messages import LANGUAGES, Messages

_say = Messages(__file__)

_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹⁺⁻ⁿᵀ]+")
_SUBSCRIPTS = re.compile("[₀-₉ₐ-ₜᵢ-ᵪ]+")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
_PLAIN = str.maketrans(
    dict.fromkeys("−‐‑‒–—", "-")
    | dict.fromkeys("×·⋅∙∗•✕", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", "")
    | {"。": ".", "、": ";", "【": "[", "】": "]", "⟨": "(", "⟩": ")", "ˆ": "^", "≈": "="}
)


def refusal(key: str, lang: str, **values: object) -> InputError:
    """The error to raise. `pt-BR` and `zh_CN` count as their language, and any other as English."""
    short = lang[:2].lower()
    return InputError(_say(key, short if short in LANGUAGES else "en", **values))


def excerpt(text: str) -> str:
    shown = "".join(c if c.isprintable() else " " for c in text[:30])
    return f"{shown}…" if len(text) > 30 else shown


def plain(text: str, lang: str, limit: int) -> str:
    """The text in ASCII where it can be, with single spaces and no blank lines."""
    if len(text) > limit:
        raise refusal("too-long", lang, limit=limit)
    # NFKC alone would run these into their neighbours: x² into x2, 1½ into 11/2.
    text = _SUPERSCRIPTS.sub(lambda m: f"^({m[0]})", text)
    text = _SUBSCRIPTS.sub(lambda m: f"_{m[0]}", text)
    text = _VULGAR_FRACTION.sub(lambda m: m[0] if _stands_alone(m) else "?", text)
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    text = "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())
    if not text:
        raise refusal("empty", lang)
    return text


def _stands_alone(match: re.Match[str]) -> bool:
    before, after = match.string[: match.start()][-1:], match.string[match.end() :][:1]
    return not any(c.isnumeric() or c in (".", "^", "/") for c in (before, after))
