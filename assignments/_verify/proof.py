"""Proves exercises, several at a time, and skips those that passed before and have not changed."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from assignments._bank import Bank
from assignments._data_files import read_files
from assignments._errors import InputError
from assignments._lesson import lesson_folders, read_lesson
from assignments._loading import LoadedExercise
from assignments._verify.cache import Cache, digest_folder, opened_files
from assignments._verify.checker import Checker

ENOUGH_VARIANTS = 200
COUNTING_SEEDS = 3000  # how many are drawn, at most, to find enough variants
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
    cache = Cache.open(cache_folder.resolve()) if cache_folder else None
    prove_one = partial(prove, course_root, seeds=seeds, cache=cache, force=force)
    if jobs == 1 or len(ids) <= 1:
        return list(map(prove_one, ids))
    with ProcessPoolExecutor(min(jobs, len(ids))) as pool:
        return list(pool.map(prove_one, ids))


def prove(
    course_root: Path | None, exercise: str, seeds: int, cache: Cache | None = None, force: bool = False
) -> Proof:
    bank = Bank(course_root.resolve() if course_root else None)
    try:
        if cache:
            return _prove_if_changed(bank, exercise, seeds, cache, force)
        return _prove(bank[exercise], _shared_files(bank, bank[exercise]), seeds)
    except InputError as error:
        return Proof(exercise, faults=(Fault(None, str(error)),))


def first_fault(bank: Bank, exercise: str) -> str | None:
    """What `verify` finds in one variant: quick enough for every release."""
    checker = Checker(bank[exercise], _shared_files(bank, bank[exercise]))
    faults = checker.check_folder() or checker.check_textbook()
    return faults[0] if faults else None


def _prove_if_changed(bank: Bank, exercise: str, seeds: int, cache: Cache, force: bool) -> Proof:
    folder, is_own = bank.folder(exercise), bank.is_own(exercise)
    try:
        contents = digest_folder(folder)  # before loading, so that an edit made meanwhile never counts as checked
    except OSError:  # a file that cannot be read has no digest, and may be one that the exercise does not use
        return _prove(bank[exercise], _shared_files(bank, bank[exercise]), seeds)
    # Watching slows Python down, and a built-in exercise opens only Gabarito's own files.
    watch = opened_files if is_own else lambda: nullcontext(set[str]())
    with watch() as opened_to_load:
        entry = bank[exercise]
    shared_files = _shared_files(bank, entry)
    key = cache.key(contents, shared_files, seeds)
    variants = None if force else cache.variants(exercise, key)
    if variants is not None:
        return Proof(exercise, variants, entry.logic.few_variants, skipped=True)
    cache.forget(exercise)
    with watch() as opened_to_prove:
        proof = _prove(entry, shared_files, seeds)
    if not proof.faults and (not is_own or cache.covers(folder, opened_to_load | opened_to_prove)):
        cache.remember(exercise, key, proof.variants)
    return proof


def _prove(entry: LoadedExercise, shared_files: dict[str, bytes], seeds: int) -> Proof:
    checker = Checker(entry, shared_files)
    faults = _find_faults(checker, seeds)
    return Proof(entry.id, checker.distinct_variants, entry.logic.few_variants, tuple(faults))


def _find_faults(checker: Checker, seeds: int) -> list[Fault]:
    """Stops at the first seed with a fault, since later ones mostly repeat it."""
    entry = checker.entry
    if messages := checker.check_folder():
        return [Fault(None, message) for message in messages]
    if messages := checker.check_textbook():
        return [Fault("textbook", message) for message in messages]
    for seed in range(seeds):
        if messages := checker.check_seed(seed):
            return [Fault(seed, message) for message in messages]

    wanted = ENOUGH_VARIANTS if entry.parametrized else 0
    for seed in range(seeds, COUNTING_SEEDS):
        if checker.distinct_variants >= wanted:
            break
        if messages := checker.count_seed(seed):
            return [Fault(seed, message) for message in messages]

    faults = []
    if checker.distinct_variants < wanted and not entry.logic.few_variants:
        fix = f"draw {wanted} or more, or say why in few_variants="
        faults.append(Fault(None, f"it has {checker.distinct_variants} distinct variants; {fix}"))
    if seeds >= SEEDS_TO_MEET_EVERY_MISTAKE:
        unmet = [name for name in entry.mistakes if name not in checker.mistakes_met]
        faults += [Fault(None, f"no variant catches the mistake {name}") for name in unmet]
    return faults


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
