"""A student's code and outputs, made inert: text is escaped, and pictures are only ever the source of an `img`."""

import base64
import keyword
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from mimetypes import guess_type

from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from assignments.internal.exercises import mathml
from grader._course.contents import Files
from grader._feedback.view import Output, PageItem, say
from grader._judge.repair.reading import Cell, Json, rows, table, text

MAX_CODE = 40_000  # characters shown of one cell
MAX_TEXT = 4_000  # of one output
MAX_PICTURE = 2_000_000
MAX_OUTPUTS = 20
MAX_FORMULA = 1_000
IMAGE = re.compile(r"!\[[^\]]*\]\(([^) ]*)[^)]*\)")
MARKER_COMMENT = re.compile(r"<!-- *gabarito:[^>]{0,200}-->")  # the first line of a written answer
_ANSI = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
# Four colours are enough here, and Pygments would cost as much as running the notebook.
_TOKEN = re.compile(
    r"(?P<c>#.*)"
    r"""|(?P<s>"{3}[\s\S]*?(?:"{3}|\Z)|'{3}[\s\S]*?(?:'{3}|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)"""
    rf"|\b(?P<k>{'|'.join(keyword.kwlist)})\b"
    r"|\b(?P<n>\d[\d_.]*(?:e[-+]?\d+)?)"
)
_MACRO = re.compile(r"\\(new|def|Declare)")  # a few of them expand without end
_ATTRIBUTE = re.compile(r' (?:href|style|class|id)="[^"]*"')


def _maths(tex: str, options: Json) -> str:
    if len(tex) <= MAX_FORMULA and not _MACRO.search(tex):
        with suppress(Exception):  # latex2mathml's errors share no base class
            return _ATTRIBUTE.sub("", mathml(tex, options["display_mode"]))
    return f"<code>{escape(tex)}</code>"


_WRITTEN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable(["image", "link", "autolink", "reference"])
    .use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_maths)
)


def code_item(source: str, label: str, outputs: tuple[Output, ...], lang: str) -> PageItem:
    source = _clipped(source.rstrip(), MAX_CODE, lang)
    return PageItem("code", _coloured(source), label, lines=source.count("\n") + 1, outputs=outputs)


@lru_cache(maxsize=128)  # the instructor's cells are on every page
def _coloured(source: str) -> Markup:
    pieces, done = [], 0
    for token in _TOKEN.finditer(source):
        pieces.append(f'{escape(source[done : token.start()])}<i class="{token.lastgroup}">{escape(token[0])}</i>')
        done = token.end()
    return Markup(f"{''.join(pieces)}{escape(source[done:])}")


def own_item(cell: Cell, label: str, outputs: tuple[Output, ...], lang: str) -> PageItem:
    if cell.kind == "code":
        return code_item(cell.source, label, outputs, lang)
    html = Markup(_WRITTEN.render(_clipped(cell.source, MAX_CODE, lang)))
    return PageItem("written", html, label, outputs=pictures_of(cell, {}))


def without_picture_files(markdown: str) -> str:
    """`pictures_of` shows those. An embedded picture stays in its place."""
    return IMAGE.sub(lambda image: image[0] if image[1].startswith("data:") else "", markdown)


def pictures_of(cell: Cell, files: Files, most: int = MAX_PICTURE) -> tuple[Output, ...]:
    """Those pasted into a Markdown cell, and those among `files` that it shows."""
    bundles = [table(bundle) for bundle in table(cell.raw.get("attachments")).values()]
    names = [name.removeprefix("./") for name in IMAGE.findall(cell.source)] if files else []
    bundles += [{str(guess_type(name)[0]): base64.b64encode(files[name]).decode()} for name in names if name in files]
    return tuple(filter(None, (_picture(bundle, most) for bundle in bundles[:MAX_OUTPUTS])))


def outputs_of(cell: Cell, lang: str) -> tuple[Output, ...]:
    found = [table(output) for output in rows(cell.raw.get("outputs"))]
    if len(found) > MAX_OUTPUTS:
        found = [*found[:MAX_OUTPUTS], {"text": say("clipped", lang)}, found[-1]]
    return tuple(shown for output in found for shown in _output(output, lang))


def _output(output: Json, lang: str) -> Iterator[Output]:
    data = table(output.get("data"))
    if picture := _picture(data):
        yield picture
    elif output.get("output_type") == "error":
        trace = "\n".join(map(text, rows(output.get("traceback")))) or text(output.get("ename"))
        trace = re.sub(r'File "<ipython-input-(\d+)-\w+>"', r"Cell [\1]", _ANSI.sub("", trace))
        yield Output("error", _clipped(trace, MAX_TEXT, lang))
    elif written := text(output.get("text") or data.get("text/plain")).rstrip():
        yield Output("text", _clipped(_ANSI.sub("", written), MAX_TEXT, lang))


def _picture(data: Json, most: int = MAX_PICTURE) -> Output | None:
    for kind in ("image/png", "image/jpeg", "image/gif", "image/svg+xml"):
        content = text(data.get(kind))
        if kind.endswith("xml") and "<" in content:
            content = base64.b64encode(content.encode()).decode()
        if len(content) <= most and re.fullmatch(r"[A-Za-z0-9+/=\s]+", content):
            return Output("image", f"data:{kind};base64,{''.join(content.split())}")
    return None


def _clipped(whole: str, most: int, lang: str) -> str:
    return whole if len(whole) <= most else f"{whole[: most // 2]}\n{say('clipped', lang)}\n{whole[-most // 2 :]}"
