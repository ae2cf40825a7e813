"""Finds what looks like a question: some words, then options labelled 1, 2, 3... or a, b, c..."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from assignments._import.lines import Line, paragraphs

_SENTENCE_END = tuple(".?!:;。？！：；")


@dataclass(frozen=True)
class Candidate:
    """Any list in a chapter looks like this, so `fault` matters only once the key shows it to be a question."""

    line: int
    number: int | None
    prompt: tuple[str, ...]
    options: tuple[tuple[str, ...], ...]
    opens_section: bool
    left_out: tuple[Line, ...]
    fault: str | None


def find_candidates(lines: Sequence[Line]) -> list[Candidate]:
    """The candidates in the lines before a key. Options are of the kind, numbers or letters, that comes last."""
    lines = [part for line in lines for part in _one_option_a_line(line)]
    kind = next((line.label.kind for line in reversed(lines) if line.label and line.label.value > 1), "")
    sections: list[list[Line]] = [[]]
    for line in lines:
        if line.is_heading:
            sections.append([])
        else:
            sections[-1].append(line)
    return [candidate for section in sections for candidate in _candidates(section, kind)]


def _one_option_a_line(line: Line) -> Iterator[Line]:
    """Splits `A. one B. two`, at labels written just as the first is."""
    while line.label and line.label.kind == "letter" and (label := re.match(r"(\(?)([a-gA-G])([.)、])", line.narrow)):
        following = re.search(f" {re.escape(label[1] + chr(ord(label[2]) + 1) + label[3])}(?= ?\\S)", line.narrow)
        if not following:
            break
        yield Line(line.number, line.text[: following.start()], line.indent, line.after_blank)
        line = Line(line.number, line.text[following.start() + 1 :], line.indent)
    yield line


def _candidates(lines: list[Line], kind: str) -> Iterator[Candidate]:
    runs = _runs(lines, kind)
    start = 0
    for index, run in enumerate(runs):
        before = lines[start : run[0]]
        skipped = 0 if index else _prompt_start(before)
        left_out, prompt = before[:skipped], before[skipped:]
        number = _question_number(prompt[0]) if prompt else None
        following = runs[index + 1][0] if index + 1 < len(runs) else len(lines)
        if kind == "number" and number == len(run) - 1 and following < len(lines):
            # In "4. option / 5. question / 1. option", the 5 only seems to continue the options.
            run = run if any(map(_question_number, lines[run[-1] + 1 : following])) else run[:-1]
        start = _option_end(lines, run, following)
        after = lines[start:] if following == len(lines) else []
        options = tuple(
            paragraphs(_rest(lines[at]), lines[at + 1 : end]) for at, end in zip(run, [*run[1:], start], strict=True)
        )
        words = paragraphs(_rest(prompt[0]), prompt[1:]) if number is not None else paragraphs("", prompt)
        unlabelled = (prompt if number is None else prompt[1:]) + lines[run[-1] + 1 : start] + after
        strays = [line for line in unlabelled if line.label and line.label.kind == kind]
        line = (prompt or [lines[run[0]]])[0].number
        fault = None
        if strays:
            fault = f"line {strays[0].number}: this option's label is out of sequence. Label them in order."
        elif not words:
            fault = f"line {line}: these options follow no question. Put its text above them."
        elif not all(options):
            fault = f"line {line}: this question has an empty option. Fill it in or remove it."
        yield Candidate(line, number, words, options, index == 0, (*left_out, *after), fault)


def _runs(lines: list[Line], kind: str) -> list[list[int]]:
    """Where labels of this kind count up from the first: the indices of each run of two or more."""
    runs: list[list[int]] = [[]]
    for at, line in enumerate(lines):
        if line.label and line.label.kind == kind:
            if line.label.value == 1:
                runs.append([at])
            elif line.label.value == len(runs[-1]) + 1:
                runs[-1].append(at)
            else:
                runs.append([])
    return [run for run in runs if len(run) > 1]


def _prompt_start(lines: list[Line]) -> int:
    """A section's first question may come after an introduction: it starts at its number, or is the last paragraph."""
    numbered = [at for at, line in enumerate(lines) if _question_number(line) is not None]
    if numbered:
        return min(reversed(numbered), key=lambda at: lines[at].indent)
    shown_apart = [line.code or line.text.startswith(("\\[", "$$")) for line in lines]
    starts = (
        at
        for at, line in enumerate(lines)
        if line.after_blank and not any(shown_apart[max(at - 1, 0) : at + 1]) and not line.text[:1].islower()
    )
    return max(starts, default=0)


def _option_end(lines: list[Line], run: list[int], following: int) -> int:
    """Where a question's last option stops, which may be some wrapped lines after its label."""
    first = run[-1] + 1
    numbered = [at for at in range(first, following) if _question_number(lines[at]) is not None]
    limit = numbered[0] if numbered else following
    blank = next((at for at in range(first, limit) if lines[at].after_blank), None)
    if blank is not None or numbered or following == len(lines):
        return limit if blank is None else blank
    # Nothing sets the next question apart, so go by indentation, case and the other options' punctuation.
    punctuated = all(lines[at - 1].text.endswith(_SENTENCE_END) for at in run[1:])
    for at in range(first, limit - 1):
        closed = lines[at - 1].text.endswith(_SENTENCE_END)
        if lines[at].indent <= lines[run[-1]].indent and (closed or not (punctuated or lines[at].text[:1].islower())):
            return at
    return max(first, limit - 1)


def _question_number(line: Line) -> int | None:
    return line.label.value if line.label and line.label.kind != "letter" else None


def _rest(line: Line) -> str:
    return line.label.rest if line.label else line.text
