"""Checks of how one variant is marked. Each yields the faults that it finds."""

import contextlib
import copy
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import CodeType
from typing import Any

import numpy as np

from assignments._blame import SOLUTION_FILE, line_of, place_of
from assignments._data_files import write_files
from assignments._drawing import restore
from assignments._marking import mark
from assignments._messages import LANGUAGES
from assignments._notebook.exercise_cells import answer_code, check_code
from assignments._notebook.handout import checks_source
from assignments._variant import Asked, Variant


def key_passes(variant: Variant) -> Iterator[str]:
    for lang in LANGUAGES[:1] if variant.exercise.runs_code else LANGUAGES:
        for part in mark(variant, _right_answers(variant.parts, lang), lang).parts:
            if part.verdict != "right":
                yield f"the key of {part.name}, as displayed in {lang}, is marked {part.verdict}. {part.message}"


def flawed_is_right_without_slips(variant: Variant) -> Iterator[str]:
    for part in variant.parts:
        flawed = part.definition.flawed
        if flawed and part.kind.credit(part.worked(flawed(part.given, frozenset())), part.key) < 1:
            yield f"with no slip made, flawed does not give the key of {part.name}"


def nothing_fails(variant: Variant) -> Iterator[str]:
    zeros = {part.name: part.form.lazy_answer(part) for part in variant.parts}
    for name, answers in (("a blank", {}), ("zero, or an answer that takes no thought,", zeros)):
        if mark(variant, answers, search=False).earned:
            fix = "Let draw return None for such numbers."
            if variant.exercise.conceptual:
                fix = "Make some options right, and some wrong."
            yield f"{name} earns points ({variant.exercise.place}). {fix}"


def mistakes_are_diagnosed(variant: Variant, lang: str) -> Iterator[str]:
    for index, part in enumerate(variant.parts):
        # Other answers can change this part's mark only if they come earlier and it follows from them.
        earlier = _right_answers(variant.parts[:index], lang) if part.definition.follow else {}
        for name, value in part.mistakes.items():
            answer = part.form.answer_giving(part, value, lang)
            if not answer:
                continue  # there were more mistakes than options
            got = mark(variant, {**earlier, part.name: answer}, lang, search=False).parts[index]
            if got.earned == got.points or got.mistake != name:
                fix = f"Make it return what a student could answer {place_of(part.definition.mistakes.get(name))}."
                yield f"the mistake {name} is marked {got.verdict} and diagnosed as {got.mistake}. {got.message} {fix}"


def options_differ(variant: Variant) -> Iterator[str]:
    for lang in variant.exercise.languages:
        for part in variant.parts:
            if len({variant.option_text(part, option, lang) for option in part.options}) < len(part.options):
                yield f"two options of {part.name} read the same in {lang}.md. Reword one, or reject this draw."


def survives_storage(variant: Variant) -> Iterator[str]:
    restored = restore(variant.exercise, json.loads(json.dumps(variant.stored(), allow_nan=False)))
    for part, again in zip(variant.parts, restored.parts, strict=True):
        if part.kind.credit(again.key, part.key) < 1:
            where = place_of(part.definition.solve)
            yield f"the key of {part.name} changes when it is worked out again; solve must use only its Given {where}"


def cases_fit(variant: Variant) -> Iterator[str]:
    for part in variant.parts:
        yield from part.kind.faults_in_cases(part, variant.solution_code)


def files_are_stable(variant: Variant) -> Iterator[str]:
    if not variant.own_files:
        return
    again = restore(variant.exercise, variant.stored()).own_files
    for name, content in variant.own_files.items():
        if again[name] != content:
            where = place_of(variant.exercise.logic.files[name])
            yield f"{name} changes when it is made again; its function must use only its Given {where}"


def notebook_works(variant: Variant, shared_files: Mapping[str, bytes]) -> list[str]:
    """Runs the cells that a handout and its solution would hold, in a folder with only the files that students get."""
    if not variant.exercise.runs_code:
        return list(_notebook_faults(variant))
    with TemporaryDirectory(prefix="gabarito-verify-") as folder:
        write_files(Path(folder), {**shared_files, **variant.own_files})
        with contextlib.chdir(folder):
            return list(_notebook_faults(variant))


def _notebook_faults(variant: Variant) -> Iterator[str]:
    checks = _compiled(check_code(variant), "checks")
    solved = _run(answer_code(variant, "en", "solution"))
    for part in mark(variant, _answers_in(variant, solved)).parts:
        if part.verdict != "right":
            fix = _advice_on_solution(variant, part.name)
            if "FileNotFoundError" in part.message:
                fix = f"Put the file in this folder and name it in the prompt, so that students get it. {fix}"
            yield f"the model solution of {part.name} is marked {part.verdict}. {part.message} {fix}"
    if complaint := _complaint(checks, solved):
        yield f"the model solution fails its visible checks: {complaint}"
    stub = _run(answer_code(variant, "en", "handout"))
    if mark(variant, _answers_in(variant, stub)).earned or not _complaint(checks, stub):
        yield "the stub passes"


def _advice_on_solution(variant: Variant, name: str) -> str:
    if not variant.exercise.runs_code:
        return ""
    line = line_of(variant.exercise.folder / SOLUTION_FILE, rf"(def|class) {name}\b")
    return f"Make {SOLUTION_FILE}, line {line}, agree with solve {place_of(variant.exercise.parts[name].solve)}."


def _right_answers(parts: Iterable[Asked], lang: str) -> dict[str, Any]:
    return {part.name: part.form.answer_giving(part, part.key, lang) for part in parts}


@cache
def _setup_cell() -> dict[str, Any]:
    """The names that a handout's first cell defines."""
    namespace: dict[str, Any] = {}
    exec(checks_source("en", more=True), namespace)
    return namespace


@lru_cache(maxsize=256)
def _compiled(source: str, file_name: str) -> CodeType:
    return compile(source, file_name, "exec")


def _run(source: str) -> dict[str, Any]:
    """A new notebook's names, after an answer cell has run in it."""
    namespace: dict[str, Any] = {"np": np}
    namespace["checks"] = _setup_cell()["MoreChecks"](namespace, _setup_cell()["checks"].words)
    exec(_compiled(source, SOLUTION_FILE), namespace)
    return namespace


def _answers_in(variant: Variant, namespace: dict[str, Any]) -> dict[str, Any]:
    return {part.name: part.kind.fetch(part, namespace.get(part.name), copy.deepcopy) for part in variant.parts}


def _complaint(checks: CodeType, namespace: dict[str, Any]) -> str:
    """What the visible checks say is wrong; "" if they pass."""
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(checks, namespace)
    except AssertionError as error:
        return str(error)
    return ""
