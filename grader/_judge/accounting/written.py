"""Copies a written answer from wherever it was typed into its own cell, where the marker looks for it."""

import keyword
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from grader._judge.accounting.additions import Addition
from grader._judge.accounting.questions import Question
from grader._judge.job import Note, say
from grader._judge.repair.reading import table
from grader._judge.repair.repairing import Repaired, RepairedCell

# How much prose, as `wordiness` counts it, may be a written answer. Any text cell beside the question may be one.
IN_CODE_NEARBY = 2
IN_TEXT_ELSEWHERE = 3
IN_CODE_ELSEWHERE = 5
IN_A_FUNCTION = 15
FULL_ANSWER = 6  # an answer cell with less may only point to the answer, as in "see below"

_KEYWORDS = frozenset(keyword.kwlist)
_PHRASE = re.compile(r"(?<![^\W_])[^\W_]++(?: [^\W_]+)+")  # two words or more
_CHINESE = re.compile(r"[\u4e00-\u9fff]")


def wordiness(text: str, in_code: bool = True) -> int:
    """Counts pairs of words with only a space between them. Python has such pairs only around its keywords."""
    ignored = _KEYWORDS if in_code else frozenset()
    pairs = 0
    for phrase in _PHRASE.findall(text):
        pairs += sum(ignored.isdisjoint(pair) for pair in pairwise(phrase.split()))
    chinese_characters = len(_CHINESE.findall(text))
    return pairs + chinese_characters // 2


def gather_written(
    repaired: Repaired, questions: Sequence[Question], additions: Sequence[Addition], file: str, lang: str
) -> Repaired:
    """`additions` may include the answer cells of other versions of the notebook `file`."""
    pieces, notes = list(repaired.pieces), list(repaired.notes)
    for question in questions:
        if not question.written:
            continue
        answer = repaired.piece(question.scored[0])
        found = list(_passages(question, additions, file))
        if found and answer.found is not None:
            pieces[pieces.index(answer)] = _with_passages(answer, found, lang)
            notes += [Note("written-elsewhere", {"cells": question.name, **_place(one)}) for one, _ in found[:3]]
    return replace(repaired, pieces=tuple(pieces), notes=tuple(notes))


def _passages(question: Question, additions: Sequence[Addition], file: str) -> Iterator[tuple[Addition, str]]:
    versions = [addition for addition in additions if addition.slot is question.scored[0]]
    own = "".join(addition.text for addition in versions if addition.file == file)
    for addition in versions:
        if addition.file != file and len(addition.text) > len(own):
            yield addition, addition.text
    if wordiness(own, in_code=False) >= FULL_ANSWER:
        return
    for addition in additions:
        another_written_answer = addition.slot is not None and addition.slot.answer and not addition.is_code
        if addition.file == file and not another_written_answer:
            passage = _passage(addition, nearby=question in addition.near and not (own and addition.is_code))
            if passage:
                yield addition, passage


def _passage(addition: Addition, nearby: bool) -> str:
    if not addition.is_code:
        sentence = wordiness(addition.text, in_code=False) >= IN_TEXT_ELSEWHERE
        return addition.text if nearby or addition.opaque or sentence else ""
    passages = []
    for is_prose, group in groupby(addition.text.splitlines(), _is_prose):
        lines = list(group)
        enough = IN_A_FUNCTION if lines[0].startswith((" ", "\t")) else IN_CODE_ELSEWHERE
        # An issued comment that was left at the end of a line is not the student's prose.
        own = [line for line in lines if line.partition("#")[2].strip("# ") in addition.comments]
        words = sum(wordiness(line, in_code=not line.lstrip().startswith("#")) for line in own)
        if is_prose and words >= (IN_CODE_NEARBY if nearby else enough):
            passages += [line.lstrip("# \t") for line in lines]
    return "\n".join(passages)


def _is_prose(line: str) -> bool:
    start = line.lstrip()[:1]
    return start == "#" or (start not in "%!" and wordiness(line) > 0)


def _with_passages(answer: RepairedCell, found: list[tuple[Addition, str]], lang: str) -> RepairedCell:
    assert answer.found is not None
    source, pictures = answer.source, dict(table(answer.found.raw.get("attachments")))
    for addition, passage in found:
        source += f"\n\n---\n\n*{say('copied-from', lang, **_place(addition))}*\n\n{passage}"
        pictures = {**table(addition.cell.raw.get("attachments") if addition.cell else None), **pictures}
    cell = replace(answer.found, raw={**answer.found.raw, "attachments": pictures})
    return replace(answer, source=source, found=cell)


def _place(addition: Addition) -> dict[str, str]:
    assert addition.position is not None
    return {"file": addition.file.replace("`", "'"), "cell": str(addition.position + 1)}
