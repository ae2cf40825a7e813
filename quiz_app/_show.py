"""Puts text on the page. What users wrote goes through `tag` or `notice`, never through Markdown."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

import streamlit as st
from markupsafe import Markup, escape

Tone = Literal["info", "good", "warn", "bad"]


def tag(element: str, /, *content: object, **attributes: object) -> Markup:
    """An HTML element whose content and attributes are escaped, unless they are themselves made here."""
    listed = "".join(f' {name.strip("_").replace("_", "-")}="{escape(value)}"' for name, value in attributes.items())
    return Markup(f"<{element}{listed}>{Markup().join(content)}</{element}>")  # type: ignore[arg-type]


def html(*pieces: Markup) -> None:
    st.html(str(Markup().join(pieces)))


def html_with_script(content: Markup, script: str) -> None:
    """Also loads a module of `static/`, which finds the content by its class."""
    st.html(f'{content}<script>import("/site/{script}")</script>', unsafe_allow_javascript=True)


def notice_tag(text: str, tone: Tone = "info") -> Markup:
    return tag("p", text, class_=f"gb-note gb-{tone}", role="alert" if tone in ("warn", "bad") else "status")


def notice(text: str, tone: Tone = "info") -> None:
    html(notice_tag(text, tone))


def heading(text: str, *details: str, level: int = 2) -> None:
    html(tag(f"h{level}", text, class_="gb-heading"), *(tag("p", line, class_="gb-detail") for line in details if line))


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    head = tag("thead", tag("tr", *(tag("th", column, scope="col") for column in columns)))
    body = tag("tbody", *(tag("tr", *(tag("td", value) for value in row)) for row in rows))
    return tag("div", tag("table", head, body), class_="gb-table", tabindex=0)


def figures(values: dict[str, str]) -> None:
    """A row of headline numbers, each with its label."""
    entries = (tag("div", tag("dt", name), tag("dd", value)) for name, value in values.items())
    html(tag("dl", *entries, class_="gb-figures"))


def prose(markdown: str) -> str:
    """The bank's Markdown in Streamlit's dialect, where a displayed formula needs its `$$` on lines of their own."""
    markdown = re.sub(r"(?<![$\\])\$([^$\n]+)\$([.,;:?]?)", _with_its_stop, markdown)
    return re.sub(r"(?m)^( *)\$\$\s*([^$]+?)\s*\$\$ *$", r"\1$$\n\1\2\n\1$$", markdown)


def _with_its_stop(formula: re.Match[str]) -> str:
    """Outside the formula, a full stop could wrap onto a line of its own."""
    return rf"${formula[1]}\text{{{formula[2]}}}$" if formula[2] else formula[0]


def cell(markdown: str) -> str:
    """The bank's Markdown for a cell of a Markdown table, which a bar in a formula would end."""
    return " ".join(markdown.replace(r"\|", r"\Vert ").replace("|", r"\vert ").replace("$$", "$").split())
