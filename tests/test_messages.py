import re
import tomllib
from pathlib import Path
from string import Formatter

import pytest

from assignments._messages import LANGUAGES

ROOT = Path(__file__).parents[1]
CATALOGUES = [path for name in ("assignments", "grader", "quiz_app") for path in (ROOT / name).rglob("*messages.toml")]


@pytest.mark.parametrize("path", sorted(CATALOGUES), ids=lambda path: str(path.relative_to(ROOT)))
def test_every_message_has_three_languages_with_the_same_placeholders(path):
    for key, texts in tomllib.loads(path.read_text("utf-8")).items():
        assert set(texts) == set(LANGUAGES) and all(texts.values()), key
        fields = {frozenset(name for _, name, _, _ in Formatter().parse(text) if name) for text in texts.values()}
        assert len(fields) == 1, key


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_students_guide_names_buttons_and_pages_as_the_site_does(lang):
    catalogues = [tomllib.loads(path.read_text("utf-8")) for path in CATALOGUES]
    labels = {re.sub(r" ?\{\w+\} ?|…", "", texts[lang]) for each in catalogues for texts in each.values()}
    guide = (ROOT / f"quiz_app/guide/{lang}.md").read_text("utf-8")
    in_bold = {words.replace("…", "") for words in re.findall(r"\*\*(.+?)\*\*", guide)}
    assert {words for words in in_bold - labels if not words.endswith((".", "。"))} == set()
    assert len(in_bold) > 8
