"""The built-in words give no key away, explain instead of asking, and keep to one term for each thing."""

import re
import tomllib
from pathlib import Path

import numpy as np
import pytest

from assignments._bank import Bank
from assignments._kinds.numeric import Numeric
from assignments._messages import LANGUAGES

BANK = Bank()
ROOT = Path(__file__).parents[3]
HEDGES = {
    "en": r"\b(tends?|mostly|nearly|almost|usually|often|about|roughly|may|might|little)\b",
    "pt": r"\b(tendem?|costumam?|quase|em geral|cerca de|mais ou menos|talvez|pouco)\b",
    "zh": "往往|大多|几乎|通常|大约|可能|接近|略|说明不了",
}
SAYS_WHAT_A_VALUE_IS = {
    "en": r"\b(That|This|These|Those) (is|are|unit)\b",
    "pt": r"\b(Ess[ea]s?|Est[ea]s?|Isso) (é|são|unidade)\b",
    "zh": "这是|这些是|这个单元",
}
# Each pattern, and the term to use in its place.
UNWANTED = {
    "pt": {
        r"\brecort": "clipping",
        r"propagação direta|\b(a|na|da) ida\b": "propagação para frente",
        r"\b(na|da) volta\b": "retropropagação",
        r"retropropagação no tempo": "retropropagação através do tempo",
        r"truncamento": "truncagem",
        r"jacobiana": "jacobiano",
        r"\batividades?\b|\btrabalhos\b|\b(seu|este|esse) trabalho\b|trabalho entregue": "tarefa",
        r"\bsaia\b": "encerre a sessão",
    },
    "zh": {"(?<!自组织)映射": "SOM", "逐步": "每一步", "安排": "结构", "老师": "教师", "获胜者": "获胜单元"},
}


def early_sections(entry, lang):
    """What a student may read before the solutions, apart from the question."""
    return [name for name in entry.words[lang] if name in ("title", "hint") or name.startswith("mistake ")]


def mistakes_giving_another_key(variant):
    numbers = [part for part in variant.parts if part.key is not None and isinstance(part.key, np.ndarray | str)]
    return {
        name
        for part in numbers
        for name, value in part.mistakes.items()
        for other in numbers
        if other is not part and np.array_equal(value, other.key)
    }


@pytest.mark.parametrize("lang", LANGUAGES)
def test_hints_and_mistakes_explain_and_do_not_ask(lang):
    asking = [
        (entry.id, name)
        for entry in BANK
        for name in early_sections(entry, lang)
        if name != "title" and re.search("[?？]", entry.words[lang][name])
    ]
    assert not asking


def test_a_mistake_that_gives_another_parts_key_does_not_say_what_that_value_is():
    found = {
        (entry.id, name)
        for entry in BANK
        if entry.kind == "numeric"
        for name in set.intersection(*(mistakes_giving_another_key(BANK.draw(entry.id, seed)) for seed in range(3)))
    }
    assert ("som-order-matters", "other-order") in found and ("som-standardise", "keeps-raw-winner") in found
    telling = [
        (exercise, name, lang)
        for exercise, name in found
        for lang in LANGUAGES
        if re.search(SAYS_WHAT_A_VALUE_IS[lang], BANK[exercise].words[lang][f"mistake {name}"])
    ]
    assert not telling


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_title_hint_or_mistake_holds_a_key(lang):
    def shown(variant, section):
        text = variant.text(section, lang).lower()
        numbers = re.findall(r"\d+(?:\.\d+)?", re.sub(r"(?<=\d)(,|\{,\})(?=\d)", ".", text))
        for part in variant.parts:
            if part.options and variant.key_text(part, lang).lower().rstrip(".。") in text:
                yield part.name
            one_number = isinstance(part.kind, Numeric) and part.key.ndim == 0
            telling = one_number and part.key not in (0, 1, 2)  # these three occur in every formula
            if telling and any(part.kind.credit(np.array(float(number)), part.key) == 1 for number in numbers):
                yield part.name

    for entry in (entry for entry in BANK if entry.kind == "numeric"):
        variants = [BANK.draw(entry.id, seed) for seed in range(2)]
        for section in early_sections(entry, lang):
            assert not set.intersection(*(set(shown(variant, section)) for variant in variants)), (entry.id, section)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_right_option_is_never_the_only_hedged_one(lang):
    for variant in (BANK.textbook(entry.id) for entry in BANK if entry.conceptual):
        (part,) = variant.parts
        hedged = [o.name for o in part.options if re.search(HEDGES[lang], variant.option_text(part, o, lang).lower())]
        assert hedged != [part.key], variant.id


@pytest.mark.parametrize("lang", UNWANTED)
def test_each_thing_has_one_term(lang):
    texts = {path: path.read_text("utf-8") for path in ROOT.glob(f"assignments/*/*/{lang}.md")}
    for package in ("assignments", "grader", "quiz_app"):
        for path in (ROOT / package).rglob("messages.toml"):
            texts[path] = "\n".join(words[lang] for words in tomllib.loads(path.read_text("utf-8")).values())
    wrong = [
        f"{path.relative_to(ROOT)}: write {term!r}, not {found[0]!r}"
        for path, text in texts.items()
        for pattern, term in UNWANTED[lang].items()
        if (found := re.search(pattern, text.lower()))
    ]
    assert len(texts) > len(BANK.ids) and not wrong
