"""Markdown to Typst through pandoc, and Typst to PDF. Both come with the `paper` extra."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from assignments._errors import InputError
from assignments._markdown import markdown_parser, render_with_pictures
from assignments._pictures import replace_pictures

try:
    import pypandoc
    import typst
except ImportError as error:
    raise InputError(
        "Paper exams need the `paper` extra. Install Gabarito again with it: pip install '.[paper]' in its checkout."
    ) from error

# Any installed font that has a character is used as a last resort; these have the Simplified Chinese forms.
CHINESE_FONTS = ("Noto Serif CJK SC", "Source Han Serif SC", "Songti SC", "SimSun", "Noto Sans CJK SC", "PingFang SC")
_SEPARATOR = "GABARITOSEPARATOR"
_FORMULA = re.compile(r"(?<!\\)\$.*?(?<!\\)\$", re.DOTALL)
_REWRITES = {
    # Pandoc still writes names that Typst has dropped.
    r"\b(dot|times|minus|dash|backslash|gt|lt)\.circle\b": r"\1.o",
    r"\b((?:bracket|paren)\.[lr])\.double\b": r"\1.stroked",
    r"\bsect\b": "inter",
    # Typst keeps the space before a text, which a number with a decimal comma is.
    r'- (upright\("\d+,)': r"-\1",
}


def _script(tex: str, display: bool) -> str:
    # Pandoc drops the braces of 0{,}5, which would leave a gap after the comma.
    tex = re.sub(r"(\d+)\{,\}(\d+)", r"\\text{\1,\2}", tex).replace("</", "< /")
    script_type = "math/tex; mode=display" if display else "math/tex"
    return f'<script type="{script_type}">{tex}</script>'


_FOR_PANDOC = markdown_parser(_script)


def typst_string(text: str) -> str:
    """A Typst string, in which nothing is markup."""
    return json.dumps(re.sub(r"[\x00-\x1f]", " ", text), ensure_ascii=False)


def markdown_to_typst(texts: Iterable[str], folder: Path) -> dict[str, str]:
    """Typst markup for each Markdown text, from one run of pandoc, which takes longer to start than to work.

    Their pictures are written to `folder`, from which Typst reads them.
    """
    distinct = list(dict.fromkeys(texts))
    joined = "".join(f"{render_with_pictures(text, _FOR_PANDOC.render)}<p>{_SEPARATOR}</p>" for text in distinct)
    joined, pictures = replace_pictures(joined.replace(' style="max-width: 100%"', ""), lambda picture: picture.name)
    for name, picture in pictures.items():
        (folder / name).write_bytes(picture.content)
    try:
        converted = pypandoc.convert_text(
            joined, "typst", "html-auto_identifiers", ["--wrap=none", "--fail-if-warnings"], verify_format=False
        )
    except RuntimeError as error:
        raise InputError(f"A formula cannot be typeset; fix it in its exercise. {error}") from error
    converted = _FORMULA.sub(_for_todays_typst, converted)
    return dict(zip(distinct, map(str.strip, converted.split(_SEPARATOR)[:-1]), strict=True))


def _for_todays_typst(formula: re.Match[str]) -> str:
    text = formula[0]
    for old, new in _REWRITES.items():
        text = re.sub(old, new, text)
    return text


class Typesetter:
    def __init__(self, font_folder: Path | None = None) -> None:
        fonts = typst.Fonts(font_paths=[font_folder] if font_folder else [])
        installed = set(fonts.families())
        self.fonts = ("Libertinus Serif", *(name for name in CHINESE_FONTS if name in installed))
        self._scratch = TemporaryDirectory(prefix="gabarito-paper-")  # removed with this object
        self.folder = Path(self._scratch.name)
        self._compiler = typst.Compiler(font_paths=fonts, root=self.folder)

    def pdf(self, source: str) -> bytes:
        try:
            # PDF/A forbids the box that stands for a missing character, so Typst stops instead of drawing it.
            return self._compiler.compile(source.encode(), format="pdf", pdf_standards="a-2b")  # type: ignore[return-value]
        except typst.TypstError as error:
            if "could not be displayed" not in error.message:
                raise InputError(f"The paper cannot be typeset; fix its exercise.\n{error.diagnostic}") from error
            raise InputError(
                f"No installed font has a character of this paper ({error.message[:200]}). For Chinese, install "
                "Noto Serif CJK SC (Debian and Ubuntu: apt install fonts-noto-cjk), or give its folder with --fonts."
            ) from error
