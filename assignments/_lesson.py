"""An assignment's outline: explanations, illustrations and the places of its exercises."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Literal

from assignments._bank import Bank
from assignments._data_files import named_files
from assignments._errors import InputError
from assignments._messages import LANGUAGES
from assignments._pictures import embedded, mentions, picture_fault, read_picture

BUILT_IN = Path(__file__).with_name("lessons")

_BLOCK = re.compile(r"^```python *\n(?P<code>.*?)^``` *$|^::: *(?P<exercise>\S+) *$", re.MULTILINE | re.DOTALL)
_RESERVED_NAMES = ("np", "plt", "checks", "ready")


@dataclass(frozen=True)
class Block:
    kind: Literal["text", "code", "exercise"]
    content: str


@dataclass(frozen=True)
class Lesson:
    markdown: str

    @classmethod
    def listing(cls, title: str, exercises: Sequence[str]) -> "Lesson":
        return cls("\n\n".join([f"# {title}", *(f"::: {exercise}" for exercise in exercises)]))

    @property
    def title(self) -> str:
        return self.markdown.strip().partition("\n")[0].lstrip("# ").strip()

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        body = self.markdown.strip().partition("\n")[2]
        blocks, position = [], 0
        for match in _BLOCK.finditer(body):
            blocks.append(Block("text", body[position : match.start()].strip()))
            blocks.append(Block("exercise", match["exercise"]) if match["exercise"] else Block("code", match["code"]))
            position = match.end()
        return tuple(block for block in [*blocks, Block("text", body[position:].strip())] if block.content)

    @property
    def exercises(self) -> tuple[str, ...]:
        return tuple(block.content for block in self.blocks if block.kind == "exercise")

    def with_pictures(self, folder: Path) -> "Lesson":
        return Lesson(embedded(self.markdown, partial(read_picture, folder)))

    def picture_faults(self, folder: Path) -> Iterator[str]:
        for mention in mentions(self.markdown):
            if mention.is_local and (fault := picture_fault(folder, mention.target)):
                yield f"line {mention.line}: {fault}"

    def data_files(self, folder: Path, bank: Bank) -> dict[str, Path]:
        """The files in a folder of the whole assignment that its text, or that of an exercise, names."""
        words = [text for exercise in self.exercises if exercise in bank for text in bank[exercise].question_words]
        return named_files(folder, [self.markdown, *words], with_python=True)

    def check(self, bank: Bank) -> None:
        """Refuses a lesson that holds a draft, or in which one answer could overwrite another."""
        if not self.markdown.lstrip().startswith("#"):
            raise InputError("A lesson starts with a line `# Title`.")
        if not self.exercises:
            raise InputError(f"{self.title!r} has no exercise. Put a line `::: EXERCISE` where each one goes.")
        for exercise in self.exercises:
            bank.refuse_draft(exercise)
        names = Counter([*_RESERVED_NAMES, *(name for exercise in self.exercises for name in bank[exercise].parts)])
        if clashes := [name for name, count in names.items() if count > 1]:
            raise InputError(f"In {self.title!r}, more than one thing is called {clashes[0]!r}. Rename or remove one.")


def lesson_folders(course_root: Path | None) -> dict[str, Path]:
    parents = [BUILT_IN, *([course_root / "lessons"] if course_root else [])]
    return {folder.name: folder for parent in parents for folder in sorted(parent.glob("[!._]*")) if folder.is_dir()}


def read_lesson(folder: Path, lang: str) -> Lesson:
    path = lesson_file(folder, lang)
    try:
        return Lesson(path.read_text("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8. Save it as UTF-8.") from error


def lesson_file(folder: Path, lang: str) -> Path:
    """In the language wanted, or else in the first that it is written in."""
    for path in (folder / f"{each}.md" for each in (lang, *LANGUAGES)):
        if path.is_file():
            return path
    raise InputError(f"{folder} has no words: add en.md, pt.md or zh.md.")
