"""The one dialect of Markdown that pages, LMS exports and papers are made from. They differ in how they write maths."""

import re
from collections.abc import Callable
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from assignments._pictures import replace_pictures

_STAND_IN = "data:image/png;gabarito,"  # followed by a picture's name, since markdown-it reads long addresses slowly
_STAND_INS = re.compile(rf"{_STAND_IN}([0-9a-f]{{16}}\.[a-z]+)")


def markdown_parser(maths: Callable[[str, bool], str]) -> MarkdownIt:
    """Each formula is written by `maths(tex, is_display)`. Render through `render_with_pictures`."""

    def formula(tex: str, options: dict[str, Any]) -> str:
        return maths(tex, options["display_mode"])

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.add_render_rule("image", _image)
    return parser.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=formula)


def render_with_pictures(markdown: str, render: Callable[[str], str]) -> str:
    """What `render` makes of the Markdown. It sees, and may cache, only a short stand-in for each picture."""
    short, found = replace_pictures(markdown, lambda picture: _STAND_IN + picture.name)
    return _STAND_INS.sub(lambda match: found[match[1]].address if match[1] in found else "", render(short))


def _image(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    """Only an embedded picture is shown. One that would have to be fetched becomes a link."""
    token = tokens[index]
    source = token.attrGet("src")
    alt = escape("".join(child.content for child in token.children or ()))
    if _STAND_INS.fullmatch(source):
        return f'<img src="{source}" alt="{alt}" style="max-width: 100%">'
    return alt if source.startswith("data:") else f'<a href="{escape(source)}">{alt or escape(source)}</a>'
