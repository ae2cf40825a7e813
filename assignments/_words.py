"""An exercise's words: a Markdown file in sections, filled in by Jinja."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from jinja2 import Environment, StrictUndefined, Template, pass_context
from jinja2.runtime import Context

from assignments._display import Shown

_HEADING = re.compile(r"^(?:```.*?^```|## +(?P<name>[^\n]+?) *$)", re.MULTILINE | re.DOTALL)
_SLOT = re.compile("\ue000(\\d+)\ue001")
_SPAN = re.compile(rf"\\\$|(?P<code>```.*?```|`[^`\n]*`)|(?P<maths>\$\$.*?\$\$|\$[^$]+\$)|{_SLOT.pattern}", re.DOTALL)


def sections(text: str) -> dict[str, str]:
    """`# Title` as "title", then the text under each `## heading`."""
    headings = [match for match in _HEADING.finditer(text) if match["name"]]
    starts = [match.start() for match in headings] + [len(text)]
    found = {"title": text[: starts[0]].strip().removeprefix("#").strip()}
    for match, end in zip(headings, starts[1:], strict=True):
        kind, _, rest = match["name"].partition(" ")
        name = f"{kind.lower()} {rest.strip()}".strip()
        if name in found:
            line = text.count("\n", 0, match.start()) + 1
            raise ValueError(f"line {line}: the section '## {name}' appears twice. Rename or remove one.")
        found[name] = text[match.end() : end].strip()
    return found


def fill(template: str, values: Mapping[str, Any], lang: str) -> str:
    """Renders Markdown. Each number takes the form that its place calls for: prose, maths or code."""
    if not any(mark in template for mark in ("<<", "<%", "<#")):
        return template
    slots: list[Shown] = []
    text = _compiled(template).render({**values, "_slots": slots})

    def placed(span: re.Match[str]) -> str:
        def written(slot: re.Match[str]) -> str:
            shown = slots[int(slot[1])]
            if span["code"]:
                return shown.code()
            if span["maths"]:
                return shown.tex(lang)
            return f"${shown.tex(lang)}$" if shown.is_formula or np.ndim(shown.value) > 1 else shown.text(lang)

        return _SLOT.sub(written, span[0])

    return _SPAN.sub(placed, text).strip()


def fill_code(template: str, values: Mapping[str, Any]) -> str:
    """Renders Python source, in which numbers keep all their digits."""
    return _compiled(template).render({**values, "_slots": None}).strip()


def _shown(value: Any) -> Shown:
    return value if isinstance(value, Shown) else Shown(value)


@pass_context
def _reserve(context: Context, value: Any) -> Any:
    """Leaves a slot for a number, since only the finished text tells whether it stands in a formula."""
    if isinstance(value, str | bool | StrictUndefined) or value is None:
        return value
    if context["_slots"] is None:
        return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, tuple | list) and value and all(isinstance(entry, str) for entry in value):
        return ", ".join(value)
    context["_slots"].append(_shown(value))
    return f"\ue000{len(context['_slots']) - 1}\ue001"


# Jinja's usual delimiters all occur in LaTeX.
_JINJA = Environment(
    variable_start_string="<<",
    variable_end_string=">>",
    block_start_string="<%",
    block_end_string="%>",
    comment_start_string="<#",
    comment_end_string="#>",
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=_reserve,
)
_JINJA.filters["fixed"] = lambda value, places: replace(_shown(value), decimals=places)
_JINJA.filters["sig"] = lambda value, digits: replace(_shown(value), significant=digits)
_JINJA.filters["paren"] = lambda value: replace(_shown(value), bracket_negative=True)
_JINJA.globals["zip"] = zip


@lru_cache(maxsize=4096)
def _compiled(template: str) -> Template:
    return _JINJA.from_string(template)
