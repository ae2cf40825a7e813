"""Markdown with maths as HTML that needs no script, font or network."""

from functools import lru_cache
from html import escape

from latex2mathml.converter import convert

from assignments._markdown import markdown_parser, render_with_pictures


@lru_cache(maxsize=8192)
def mathml(tex: str, display: bool = False) -> str:
    """Raises on TeX that it cannot read."""
    # latex2mathml copies \text{...} through unescaped, and does not know \arg.
    tex = tex.replace("<", r"\lt ").replace(">", r"\gt ").replace(r"\arg", r"\operatorname{arg}")
    return convert(tex, display="block" if display else "inline")


def _maths(tex: str, display: bool) -> str:
    try:
        return mathml(tex, display)
    except Exception:  # latex2mathml's errors share no base class
        return f"<code>{escape(tex)}</code>"


MARKDOWN = markdown_parser(_maths)


def to_html(markdown: str, inline: bool = False) -> str:
    """For an author's words. Raw HTML in them is escaped and only embedded pictures are shown."""
    return render_with_pictures(markdown, lambda text: _html(text, inline))


@lru_cache(maxsize=2048)
def _html(markdown: str, inline: bool) -> str:
    return str(MARKDOWN.renderInline(markdown) if inline else MARKDOWN.render(markdown))
