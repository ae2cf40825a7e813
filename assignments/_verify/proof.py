"""Runs every check over many seeds."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from assignments import _drawing
from assignments._bank import Bank, blamed
from assignments._data_files import read_files
from assignments._errors import InputError
from assignments._lesson import lesson_folders, read_lesson
from assignments._loading import LoadedExercise
from assignments._messages import LANGUAGES
from assignments._variant import Variant
from assignments._verify import answering, wording
from assignments._verify.cache import Cache, digest_folder, opened_files

ENOUGH_VARIANTS = 200
COUNTING_SEEDS = 3000
TYPESET_SEEDS = 3
SEEDS_TO_MEET_EVERY_MISTAKE = 50


@dataclass(frozen=True)
class Fault:
    seed: int | str | None  # a seed, "textbook", or None where it holds for all
    message: str


@dataclass(frozen=True)
class Proof:
    """`variants` is how many distinct ones were seen; counting stops once there are enough."""

    id: str
    variants: int = 0
    few_variants: str = ""
    faults: tuple[Fault, ...] = ()
    skipped: bool = False  # it passed before, and has not changed


def verify(
    course_root: Path | None,
    ids: Sequence[str],
    seeds: int,
    jobs: int = 1,
    cache_folder: Path | None = None,
    force: bool = False,
) -> list[Proof]:
    """With a `cache_folder`, skips the exercises that have not changed since they passed, unless `force` is set."""
    one = partial(prove, course_root, seeds=seeds)
    if cache_folder:
        one = partial(_prove_if_changed, Cache.open(cache_folder.resolve()), force, course_root, seeds=seeds)
    if jobs == 1 or len(ids) <= 1:
        return list(map(one, ids))
    with ProcessPoolExecutor(min(jobs, len(ids))) as pool:
        return list(pool.map(one, ids))


def _prove_if_changed(cache: Cache, force: bool, course_root: Path | None, exercise: str, seeds: int) -> Proof:
    bank = Bank(course_root and course_root.resolve())
    try:
        folder = bank.folder(exercise)
        contents = digest_folder(folder)  # before loading, so that an edit made meanwhile never counts as checked
        with opened_files() as opened_to_load:
            entry = bank[exercise]
        shared_files = _shared_files(bank, entry)
    except (InputError, OSError):
        return prove(course_root, exercise, seeds)
    key = cache.key(contents, shared_files, seeds)
    variants = None if force else cache.variants(exercise, key)
    if variants is not None:
        return Proof(exercise, variants, entry.logic.few_variants, skipped=True)
    cache.forget(exercise)
    with opened_files() as opened:
        proof = _prove(entry, shared_files, seeds)
    if not proof.faults and (not bank.is_own(exercise) or cache.covers(folder, opened_to_load | opened)):
        cache.remember(exercise, key, proof.variants)
    return proof


def prove(course_root: Path | None, exercise: str, seeds: int) -> Proof:
    bank = Bank(course_root and course_root.resolve())
    try:
        entry = bank[exercise]
        shared_files = _shared_files(bank, entry)
    except InputError as error:
        return Proof(exercise, faults=(Fault(None, str(error)),))
    return _prove(entry, shared_files, seeds)


def _prove(entry: LoadedExercise, shared_files: dict[str, bytes], seeds: int) -> Proof:
    """Stops at the first seed with a fault, since later ones mostly repeat it."""
    exercise, seen = entry.id, _SeenVariants(entry, shared_files)
    if faults := tuple(Fault(None, message) for message in _faults_in_words(entry)):
        return Proof(exercise, faults=faults)
    wanted = ENOUGH_VARIANTS if entry.parametrized else 0
    for seed in ("textbook", *range(max(seeds, COUNTING_SEEDS))):
        thorough = isinstance(seed, str) or seed < seeds
        if not thorough and len(seen.distinct) >= wanted:
            break
        if faults := tuple(Fault(seed, message) for message in _faults(entry, seed, thorough, seen)):
            return Proof(exercise, len(seen.distinct), entry.logic.few_variants, faults)
    messages = []
    if len(seen.distinct) < wanted and not entry.logic.few_variants:
        messages.append(
            f"it has {len(seen.distinct)} distinct variants; draw {wanted} or more, or say why in few_variants="
        )
    if seeds >= SEEDS_TO_MEET_EVERY_MISTAKE:
        messages += [f"no variant catches the mistake {name}" for name in entry.mistakes if name not in seen.mistakes]
    return Proof(exercise, len(seen.distinct), entry.logic.few_variants, tuple(Fault(None, text) for text in messages))


def first_fault(bank: Bank, exercise: str) -> str | None:
    """What `verify` finds in one variant: quick enough for every release."""
    entry = bank[exercise]
    faults = _faults_in_words(entry) or _faults(
        entry, "textbook", True, _SeenVariants(entry, _shared_files(bank, entry))
    )
    return faults[0] if faults else None


def _faults_in_words(entry: LoadedExercise) -> list[str]:
    return [*wording.sections_fit(entry), *wording.pictures_fit(entry), *wording.files_fit(entry)]


def _shared_files(bank: Bank, entry: LoadedExercise) -> dict[str, bytes]:
    """Its own data files, and those of the lessons that set it."""
    if not entry.runs_code:
        return read_files(entry.data_files)
    paths: dict[str, Path] = {}
    for folder in lesson_folders(bank.course_root).values():
        with suppress(InputError):  # `release` reports a lesson that cannot be read
            lesson = read_lesson(folder, entry.languages[0])
            if entry.id in lesson.exercises:
                paths |= lesson.data_files(folder, bank)
    return read_files({**paths, **entry.data_files})


class _SeenVariants:
    """Variants count as distinct by what a student sees of them."""

    def __init__(self, entry: LoadedExercise, shared_files: dict[str, bytes]) -> None:
        self.shared_files = shared_files
        self.lang = entry.languages[0]
        self.distinct: dict[str, Variant] = {}
        self.mistakes: set[str] = set()

    def add(self, variant: Variant) -> Iterator[str]:
        sections = [name for name in variant.exercise.words[self.lang] if name.startswith(("prompt", "part", "option"))]
        texts = [variant.text(name, self.lang) for name in sections]
        shown = json.dumps([texts, variant.stored()["examples"], variant.beyond_words])
        twin = self.distinct.setdefault(shown, variant)
        for part, other in zip(variant.parts, twin.parts, strict=True):
            self.mistakes |= set(part.mistakes)
            has_key = not (part.kind.by_hand or part.kind.runs_code)
            if has_key and part.kind.credit(other.key, part.key) < 1:
                yield f"another variant reads the same and has another {part.name}; the prompt leaves something out"


def _faults(entry: LoadedExercise, seed: int | str, thorough: bool, seen: _SeenVariants) -> list[str]:
    try:
        with blamed(entry):
            variant = _drawing.textbook(entry) if isinstance(seed, str) else _drawing.draw(entry, seed)
            variant = variant.words_only
            faults = list(dict.fromkeys(_run_checks(variant, seed, seen.shared_files))) if thorough else []
            if faults or seed == "textbook":
                return faults
            return list(seen.add(variant))
    except InputError as error:
        return [str(error).removeprefix(f"{entry.id}: ")]


def _run_checks(variant: Variant, seed: int | str, shared_files: dict[str, bytes]) -> Iterator[str]:
    entry = variant.exercise
    early = isinstance(seed, str) or seed < TYPESET_SEEDS
    yield from wording.words_render(variant, typeset=early)
    if seed == "textbook":  # drawing is slow, so only once
        yield from wording.figures_draw(variant)
    yield from answering.files_are_stable(variant)
    if early and isinstance(seed, int) and _drawing.draw(entry, seed).stored() != variant.stored():
        yield "one seed gives different variants; draw must take all its randomness from rng"
    if entry.by_hand:
        return
    lang = "en" if isinstance(seed, str) else LANGUAGES[seed % len(LANGUAGES)]
    if seed == "textbook":
        yield from answering.cases_fit(variant)
    yield from answering.survives_storage(variant)
    yield from answering.nothing_fails(variant)
    if early:
        yield from answering.flawed_is_right_without_slips(variant)
    yield from answering.notebook_works(variant, shared_files)
    forms = [variant]
    if isinstance(seed, int) and entry.worked_out:
        forms.append(_drawing.draw(entry, seed, as_choice=True).words_only)
    for form in forms:
        yield from answering.key_passes(form)
        yield from answering.mistakes_are_diagnosed(form, lang)
        yield from answering.options_differ(form)
