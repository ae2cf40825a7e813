"""Interface strings that students read, kept in a `messages.toml` beside the code that shows them."""

import tomllib
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args

Language = Literal["en", "pt", "zh"]
LANGUAGES: tuple[Language, ...] = get_args(Language)


def with_decimal_mark(text: str, lang: str) -> str:
    """Numbers written with a decimal point, as that language writes them: Portuguese has a decimal comma."""
    return text.replace(".", ",") if lang.startswith("pt") else text


def short_number(value: float, lang: str) -> str:
    """Points, hours and the like, to at most two decimals."""
    return with_decimal_mark(f"{value:z.2f}".rstrip("0").removesuffix("."), lang)


class Messages:
    """A catalogue of tables `[key]`, each with `en`, `pt` and `zh` texts holding `{placeholders}`."""

    def __init__(self, module_file: str, name: str = "messages.toml") -> None:
        self._path = Path(module_file).with_name(name)

    @cached_property
    def _texts(self) -> dict[str, dict[str, str]]:
        return tomllib.loads(self._path.read_text("utf-8"))

    def __call__(self, key: str, lang: str, /, **values: object) -> str:
        return self.template(key, lang).format(**values)

    def template(self, key: str, lang: str) -> str:
        return self._texts[key][lang]

    def templates(self, lang: str) -> dict[str, str]:
        return {key: texts[lang] for key, texts in self._texts.items()}
