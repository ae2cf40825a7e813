"""What the renderers share: HTML that leaves its maths in TeX, and XML elements."""

import re
from collections.abc import Callable
from decimal import Decimal
from html import escape
from typing import Any

from lxml import etree
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from assignments._messages import Messages
from assignments._pictures import embedded_only, rendered

say = Messages(__file__)

Element = Any


def markdown_with(maths: Callable[[str, bool], str]) -> MarkdownIt:
    """The dialect of `assignments._html`, with each formula written by `maths(tex, is_display)`."""

    def render(tex: str, options: dict[str, Any]) -> str:
        return maths(tex, options["display_mode"])

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").use(embedded_only)
    return parser.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=render)


def _delimited(tex: str, display: bool) -> str:
    # Moodle reads `\}` inside an embedded answer as a bare brace.
    tex = re.sub(r"\\.", lambda found: r"\rbrace " if found[0] == r"\}" else found[0], " ".join(tex.split()))
    return f"$${escape(tex, quote=False)}$$" if display else rf"\({escape(tex, quote=False)}\)"


_FOR_MATHJAX = markdown_with(_delimited)


def html(markdown: str, inline: bool = False) -> str:
    """With formulas between the delimiters that both Moodle and Canvas typeset."""
    return rendered(markdown, _FOR_MATHJAX.renderInline if inline else _FOR_MATHJAX.render).strip()


def decimal(number: float) -> Decimal:
    """Without the noise of binary arithmetic, and far finer than any tolerance."""
    return Decimal(f"{number:z.14g}")


def add(parent: Element, tag: str, text: object = None, **attributes: str) -> Element:
    """A child in its parent's namespace."""
    namespace = etree.QName(parent).namespace
    child = etree.SubElement(parent, f"{{{namespace}}}{tag}" if namespace else tag, attributes)
    child.text = None if text is None else str(text)
    return child


def xml(root: Element) -> bytes:
    return bytes(etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True))
