import re

import pytest

from assignments._bank import CHAPTER_QUIZ, Bank
from assignments._messages import LANGUAGES

BANK = Bank()
QUESTIONS = [BANK.textbook(entry.id) for entry in BANK if entry.conceptual and entry.kind == "choice"]


def lengths(variant, lang):
    """Roughly as a student sees them: the right option's length, and the others'."""
    (part,) = variant.parts
    seen = {o.name: len(re.sub(r"\\[a-zA-Z]+|[$`{}_]", "", variant.option_text(part, o, lang))) for o in part.options}
    return seen.pop(part.key), list(seen.values())


def test_the_chapters_key():
    parts = [BANK.textbook(exercise).parts[0] for exercise in CHAPTER_QUIZ]
    assert " ".join(part.typed(part.key, "en") for part in parts) == "b a a a a b b a a a"


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_wrong_option_has_feedback_of_its_own(lang):
    for variant in QUESTIONS:
        (part,) = variant.parts
        feedback = {variant.text(f"mistake {name}", lang) for name in part.order if name != part.key}
        assert len(feedback - {""}) == 3 and variant.text("solution", lang), variant.id
        assert not any(variant.key_text(part, lang).lower() in text.lower() for text in feedback), variant.id


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_right_option_stands_out_by_its_length(lang):
    measured = {variant.id: lengths(variant, lang) for variant in QUESTIONS}
    assert not [id for id, (right, wrong) in measured.items() if not 0.8 * min(wrong) <= right <= 1.05 * max(wrong)]


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("rank", range(4))
def test_choosing_by_length_does_little_better_than_chance(lang, rank):
    score = 0
    for variant in QUESTIONS:
        right, wrong = lengths(variant, lang)
        score += (sorted([right, *wrong])[rank] == right) / (1 + wrong.count(right))
    assert score / len(QUESTIONS) <= 0.35
