"""What the renderers share: HTML that leaves its maths in TeX, and XML elements."""

import re
from decimal import Decimal
from html import escape
from typing import Any

from lxml import etree

from assignments._markdown import markdown_parser, render_with_pictures
from assignments._messages import Messages

say = Messages(__file__)

Element = Any


def _delimited(tex: str, display: bool) -> str:
    # Moodle reads `\}` inside an embedded answer as a bare brace.
    tex = re.sub(r"\\.", lambda found: r"\rbrace " if found[0] == r"\}" else found[0], " ".join(tex.split()))
    return f"$${escape(tex, quote=False)}$$" if display else rf"\({escape(tex, quote=False)}\)"


_FOR_MATHJAX = markdown_parser(_delimited)


def html(markdown: str, inline: bool = False) -> str:
    """With formulas between the delimiters that both Moodle and Canvas typeset."""
    return render_with_pictures(markdown, _FOR_MATHJAX.renderInline if inline else _FOR_MATHJAX.render).strip()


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
