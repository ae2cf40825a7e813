"""Pairs each key in a text with the questions before it, and refuses whatever could put a key on the wrong one."""

import re
from dataclasses import dataclass

from assignments._errors import InputError
from assignments._import.key import Key, KeyLine, read_key
from assignments._import.layout import Candidate, find_candidates
from assignments._import.lines import LETTERS, paragraphs, read_lines

MAX_LINES = 100_000
MAX_QUESTIONS = 2000
MAX_QUESTION_LENGTH = 20_000
_CITES_OTHERS = re.compile(
    r"\b(?:all|none|both|neither) of the above|\b(?:todas|nenhuma) d?as (?:\w+ )?(?:anteriores|acima)|以上|上述"
    r"|^(?:both |only |apenas |somente )?\(?[a-h]\)? ?(?:and|or|e|ou|和) ?\(?[a-h]\)?(?!\w)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Question:
    """Texts are tuples of paragraphs, in the source's own notation. `right` counts from 0."""

    line: int
    prompt: tuple[str, ...]
    options: tuple[tuple[str, ...], ...]
    right: int
    comment: tuple[str, ...]

    @property
    def keeps_order(self) -> bool:
        """Whether an option cites others, as "all of the above" does, so that they cannot be shuffled."""
        return any(_CITES_OTHERS.search(option[0]) for option in self.options)


@dataclass(frozen=True)
class Reading:
    questions: list[Question]
    lang: str
    notes: list[str]


def read_questions(text: str) -> Reading:
    if len(text.splitlines()) > MAX_LINES:
        raise InputError(f"it has more than {MAX_LINES} lines. Import one chapter at a time.")
    lines = read_lines(text)
    questions: list[Question] = []
    notes: list[str] = []
    lang, start = "", 0
    for at in range(len(lines)):
        if at < start or not (key := read_key(lines, at)):
            continue
        candidates = find_candidates(lines[start:at])
        chosen = _answered_by(key, candidates)
        notes += [f"line {other.line}: left out a list that has no key" for other in candidates[: -len(chosen)]]
        notes += [f"line {c.left_out[0].number}: left out text that is in no question" for c in chosen if c.left_out]
        questions += map(_question, chosen, _in_order(key, chosen))
        if len(questions) > MAX_QUESTIONS:
            raise InputError(f"it has more than {MAX_QUESTIONS} questions. Import one chapter at a time.")
        lang, start = lang or key.lang, key.end
    if not questions:
        raise InputError(
            "found no answer key. After the questions, put a line such as `Answer key`, `Gabarito` or `答案`, "
            "then one line for each question, such as `b. Why that is right.`"
        )
    notes += [f"line {other.line}: left out a list that has no key" for other in find_candidates(lines[start:])]
    if start < len(lines) and not lines[start].is_heading:
        notes.append(f"line {lines[start].number}: left out text after the key")
    notes += [
        f"line {question.line}: an option seems to cite the others, so this question's options will not be shuffled"
        for question in questions
        if question.keeps_order
    ]
    return Reading(questions, lang, notes)


def _answered_by(key: Key, candidates: list[Candidate]) -> list[Candidate]:
    """As many questions as the key has entries, provided that they are whole sections."""
    count = len(key.entries)
    if count > len(candidates) or not candidates[-count].opens_section:
        opening = max((at for at, candidate in enumerate(candidates) if candidate.opens_section), default=0)
        found = [str(candidate.line) for candidate in candidates[opening:]]
        more = "..." if len(found) > 30 else ""
        where = f" (lines {', '.join(found[:30])}{more})" if found else ""
        raise InputError(
            f"line {key.line}: the key has {count} answer(s) for the {len(found)} question(s) found above it{where}. "
            "Give each question options labelled 1, 2, 3... or a, b, c..., and one entry in the key."
        )
    chosen = candidates[-count:]
    for candidate in chosen:
        if candidate.fault:
            raise InputError(candidate.fault)
        if (candidate.number is None) != (chosen[0].number is None):
            raise InputError(
                f"line {candidate.line}: some questions are numbered and some are not, or an option's label is out "
                "of sequence. Number all the questions or none, and label options in order."
            )
    return chosen


def _in_order(key: Key, chosen: list[Candidate]) -> list[KeyLine]:
    """A numbered key is matched by number, never by position."""
    if all(entry.number is None for entry in key.entries):
        return key.entries
    by_number = {entry.number: entry for entry in key.entries}
    entries = []
    for place, candidate in enumerate(chosen, 1):
        number = place if candidate.number is None else candidate.number
        if number not in by_number:
            raise InputError(
                f"line {candidate.line}: the key has no entry of its own for question {number}. Check the numbering."
            )
        entries.append(by_number.pop(number))
    return entries


def _question(candidate: Candidate, entry: KeyLine) -> Question:
    count, comment = len(candidate.options), paragraphs(entry.comment, entry.more)
    if entry.answer > count:
        raise InputError(
            f"line {entry.line}: the key names option {LETTERS[entry.answer - 1]}, "
            f"but the question at line {candidate.line} has only {count}. Correct one of them."
        )
    if count > len(LETTERS):
        raise InputError(f"line {candidate.line}: this question has more than {len(LETTERS)} options. Remove some.")
    if len(set(candidate.options)) < count:
        raise InputError(f"line {candidate.line}: two of this question's options are the same. Change one.")
    texts = (candidate.prompt, comment, *candidate.options)
    if sum(len(block) for text in texts for block in text) > MAX_QUESTION_LENGTH:
        raise InputError(f"line {candidate.line}: this question is over {MAX_QUESTION_LENGTH} characters. Shorten it.")
    return Question(candidate.line, candidate.prompt, candidate.options, entry.answer - 1, comment)
