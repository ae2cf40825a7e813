"""Pictures in Markdown. Once embedded, each is a `data:` address, so the text needs no file or server beside it."""

import base64
import binascii
import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

MAX_PICTURE_MB = 2
_SUFFIXES = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg"}
# By how the content starts: a downloaded picture's name often ends wrongly, and the paper goes by the type.
_TYPES = {"png": rb"\x89PNG", "jpeg": rb"\xff\xd8", "gif": rb"GIF8", "webp": rb"RIFF....WEBP", "svg+xml": rb".*<svg"}
_ADDRESS = re.compile(r"data:image/(png|jpe?g|gif|webp|svg\+xml)(?:;charset=[\w-]+)?;base64,([\w+/]+=*)", re.ASCII)
_MENTION = re.compile(
    r"```.*?```|`[^`\n]*`"  # code, which shows no picture
    r"|!\[(?P<alt>(?:[^\[\]]|\[[^\[\]]*\])*)\]"
    r"\( *(?P<target><[^<>\n]*>|(?:[^()\n\"]++|\([^()\n]*\))++)(?:\"[^\n\"]*\" *)?\)"  # and perhaps a title
    r"|(?P<tag><img\s[^>]*>)",
    re.DOTALL,
)


@dataclass(frozen=True)
class Picture:
    type: str  # what follows "image/" in its media type
    encoded: str  # base64

    @classmethod
    def of(cls, image_type: str, content: bytes) -> "Picture":
        return cls(image_type, base64.b64encode(content).decode())

    @property
    def address(self) -> str:
        return f"data:image/{self.type};base64,{self.encoded}"

    @property
    def name(self) -> str:
        """A file name that gives nothing away."""
        return f"{hashlib.sha256(self.encoded.encode()).hexdigest()[:16]}.{self.type.removesuffix('+xml')}"

    @property
    def content(self) -> bytes:
        try:
            return base64.b64decode(self.encoded + "==")
        except binascii.Error:
            return b""  # cut short when it was pasted; whatever shows it says that it is damaged


@dataclass(frozen=True)
class Mention:
    """A place where an author's Markdown shows a picture."""

    alt: str
    target: str
    line: int

    @property
    def is_local(self) -> bool:
        return not re.match(r"data:|https?:|//|attachment:", self.target)

    @property
    def is_template(self) -> bool:
        """Whether the target is filled in for each variant, as in `![...](map-<< n >>.png)`."""
        return "<" in self.target


def mentions(markdown: str) -> Iterator[Mention]:
    for match in _MENTION.finditer(markdown):
        if found := _alt_and_target(match):
            yield Mention(*found, line=markdown.count("\n", 0, match.start()) + 1)


def _alt_and_target(match: re.Match[str]) -> tuple[str, str] | None:
    if match["tag"]:
        attributes = {name: value for name, _, value in re.findall(r"""(\w+) *= *(["'])(.*?)\2""", match["tag"])}
        return attributes.get("alt", ""), attributes.get("src", "")
    return (match["alt"], match["target"].strip("<> ")) if match["target"] else None


def without_pictures(markdown: str) -> str:
    return _MENTION.sub(lambda match: "" if _alt_and_target(match) else match[0], markdown)


def embedded(markdown: str, find: Callable[[str], Picture | None]) -> str:
    """Puts in each picture that `find` knows. The others stay as written: `verify` and `release` report them."""

    def embed(match: re.Match[str]) -> str:
        alt, target = _alt_and_target(match) or ("", "")
        if not target:
            return match[0]
        pasted = _ADDRESS.fullmatch(target)
        picture = Picture(pasted[1], pasted[2]) if pasted else find(target)
        return f"![{' '.join(alt.split())}]({picture.address})" if picture else match[0]

    return _MENTION.sub(embed, markdown) if "![" in markdown or "<img" in markdown else markdown


def read_picture(folder: Path, target: str) -> Picture | None:
    if picture_fault(folder, target):
        return None
    content = (folder / unquote(target)).read_bytes()
    return Picture.of(_type_of(content), content)


def _type_of(content: bytes) -> str:
    return next((name for name, start in _TYPES.items() if re.match(start, content, re.DOTALL)), "")


def picture_fault(folder: Path, target: str) -> str:
    """Why this is no picture in the folder, and what to do; "" if it is one."""
    relative = Path(unquote(target))
    name, path = target[:80], folder / relative
    if relative.is_absolute() or ".." in relative.parts:
        return f"the picture {name} is outside this folder. Copy it here."
    if len(target) > 200 or not path.is_file():
        return f"there is no picture {name}. Put the file in this folder, or correct its name."
    if path.stat().st_size > MAX_PICTURE_MB * 10**6:
        return f"the picture {name} is over {MAX_PICTURE_MB} MB. Save a smaller copy."
    if path.suffix.lower() not in _SUFFIXES or not _type_of(path.read_bytes()):
        return f"{name} cannot be shown. Save it as PNG, JPEG or SVG."
    return ""


def replace_pictures(text: str, address: Callable[[Picture], str]) -> tuple[str, dict[str, Picture]]:
    """The text with each embedded picture at another address, and those pictures by name."""
    found: dict[str, Picture] = {}

    def moved(match: re.Match[str]) -> str:
        picture = Picture(match[1], match[2])
        found[picture.name] = picture
        return address(picture)

    return _ADDRESS.sub(moved, text), found
