"""A book's text as Markdown that shows just that text, with its formulas and code."""

import re
from collections.abc import Sequence

_KEPT = re.compile(
    r"""(?P<code>(?<!`)`[^`]{1,500}`(?!`))
      | \\\[ (?P<display>.{1,2000}?) \\\] | \$\$ (?P<dollars>[^$]{1,2000}) \$\$
      | \\\( (?P<inline>.{1,2000}?) \\\)
      | (?<![\\A-Za-z0-9]) \$ (?P<dollar>[^\s$](?:[^$]{0,2000}[^\s$\\])?) \$ (?!\d)  # but not prices
      | (?<![\w*]) \*\* (?P<bold>\w(?:[^*$\\`]{0,200}\w)?) \*\* (?![\w*])""",
    re.VERBOSE,
)
_MARKUP = re.compile(r"[\\`*_\[\]<>&~|$#]|:(?=\w)")
_STARTS_LIST = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+=])")
# TeX that reaches outside its formula, in one renderer or another.
_ACTIVE_TEX = re.compile(r"\\(?:href|url|include|input|html|style|class|cssId|require|[gex]?def|let|(?:re)?newcommand)")


def to_markdown(paragraphs: Sequence[str]) -> str:
    """A paragraph that is indented is code."""
    return "\n\n".join(_code(text) if text.startswith("    ") else _paragraph(text) for text in paragraphs if text)


def _code(text: str) -> str:
    # Marks that could close the fence, or pass for a section's heading, lose that power when they are indented.
    rows = [row if re.match(r"\s*(?:```|## )", row) else row[4:] for row in text.splitlines()]
    return "\n".join(["```", *rows, "```"])


def _paragraph(text: str) -> str:
    pieces, at = [], 0
    for found in _KEPT.finditer(text):
        between = _escaped(text[at : found.start()])
        if at > 0 and not between:
            between = " "  # or the marks of two neighbours would run together
        pieces += [between, _kept(found)]
        at = found.end()
    written = "".join([*pieces, _escaped(text[at:])])
    return "\n\n".join(_STARTS_LIST.sub(r"\1\\\2", block.strip()) for block in written.split("\n\n") if block.strip())


def _kept(found: re.Match[str]) -> str:
    kind = str(found.lastgroup)
    if kind == "code":
        return found[0]
    if kind == "bold":
        return f"**{_escaped(found[kind])}**"
    tex = found[kind].strip()
    if not tex or tex.endswith("\\") or re.search("[$`#]", tex) or _ACTIVE_TEX.search(tex):
        return _escaped(found[0])
    tex = tex.replace("<", r"\lt ").replace(">", r"\gt ").strip()
    return f"\n\n$$\n{tex}\n$$\n\n" if kind in ("display", "dollars") else f"${tex}$"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
