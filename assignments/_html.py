"""Markdown with maths as HTML that needs no script, font or network."""

from functools import lru_cache
from html import escape
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from assignments._pictures import embedded_only, rendered


@lru_cache(maxsize=8192)
def mathml(tex: str, display: bool = False) -> str:
    """Raises on TeX that it cannot read."""
    # latex2mathml copies \text{...} through unescaped, and does not know \arg.
    tex = tex.replace("<", r"\lt ").replace(">", r"\gt ").replace(r"\arg", r"\operatorname{arg}")
    return convert(tex, display="block" if display else "inline")


def _maths(tex: str, options: dict[str, Any]) -> str:
    try:
        return mathml(tex, options["display_mode"])
    except Exception:  # latex2mathml's errors share no base class
        return f"<code>{escape(tex)}</code>"


MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .use(embedded_only)
    .use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_maths)
)


def to_html(markdown: str, inline: bool = False) -> str:
    """For an author's words. Raw HTML in them is escaped and only embedded pictures are shown."""
    return rendered(markdown, lambda light: _html(light, inline))


@lru_cache(maxsize=2048)
def _html(markdown: str, inline: bool) -> str:
    return str(MARKDOWN.renderInline(markdown) if inline else MARKDOWN.render(markdown))
