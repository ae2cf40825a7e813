"""Which checks each variant of an exercise gets."""

import json
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping

from assignments import _drawing
from assignments._bank import blamed
from assignments._errors import InputError
from assignments._kinds.data import stored_data
from assignments._loading import LoadedExercise
from assignments._messages import LANGUAGES
from assignments._variant import Variant
from assignments._verify import answering, wording

SEEDS_WITH_SLOW_CHECKS = 3


class Checker:
    """Checks one exercise, and remembers what it has seen of it. Each public method returns the faults found."""

    def __init__(self, entry: LoadedExercise, shared_files: Mapping[str, bytes]) -> None:
        self.entry = entry
        self.shared_files = shared_files
        self.mistakes_met: set[str] = set()
        self._by_appearance: dict[str, Variant] = {}
        self._fixed_sections: set[tuple[str, str]] = set()
        self._done: set[Hashable] = set()

    @property
    def distinct_variants(self) -> int:
        """Variants count as distinct by what a student sees of them."""
        return len(self._by_appearance)

    def check_folder(self) -> list[str]:
        """What can be checked without drawing a variant."""
        checks = (wording.shares_name_mistakes, wording.sections_fit, wording.pictures_fit, wording.files_fit)
        return [fault for check in checks for fault in check(self.entry)]

    def check_textbook(self) -> list[str]:
        return self._collect(self._textbook_faults)

    def check_seed(self, seed: int) -> list[str]:
        return self._collect(lambda: self._seed_faults(seed))

    def count_seed(self, seed: int) -> list[str]:
        """Only counts the seed's variant, which is much quicker than checking it."""
        return self._collect(lambda: self._count(_drawing.draw_both_ways(self.entry, seed)[0]))

    def _collect(self, find_faults: Callable[[], Iterable[str]]) -> list[str]:
        """Each fault once. An exception in the author's code is a fault too."""
        try:
            with blamed(self.entry):
                return list(dict.fromkeys(find_faults()))
        except InputError as error:
            return [str(error).removeprefix(f"{self.entry.id}: ")]

    def _textbook_faults(self) -> Iterator[str]:
        variant = _drawing.textbook(self.entry).words_only
        yield from wording.words_render(variant, True, self._fixed_sections)
        yield from wording.figures_draw(variant)  # too slow to do for each seed
        yield from answering.files_are_stable(variant)
        if self.entry.by_hand:
            return
        yield from answering.cases_fit(variant)
        yield from answering.survives_storage(variant)
        yield from answering.nothing_fails(variant)
        yield from answering.flawed_is_right_without_slips(variant)
        yield from answering.notebook_works(variant, self.shared_files)
        yield from self._marking_faults(variant, "en")

    def _seed_faults(self, seed: int) -> list[str]:
        variant, as_choice = _drawing.draw_both_ways(self.entry, seed)
        return list(self._variant_faults(seed, variant, as_choice)) or list(self._count(variant))

    def _variant_faults(self, seed: int, variant: Variant, as_choice: Variant) -> Iterator[str]:
        with_slow_checks = seed < SEEDS_WITH_SLOW_CHECKS
        is_new = self._first_time("check", variant)
        if is_new:
            yield from wording.words_render(variant, with_slow_checks, self._fixed_sections)
        # This and `survives_storage` look for results that change from call to call, so a repeat gets them too.
        yield from answering.files_are_stable(variant)
        if with_slow_checks and _drawing.draw(self.entry, seed).stored() != variant.stored():
            yield "one seed gives different variants; draw must take all its randomness from rng"
        if self.entry.by_hand:
            return
        yield from answering.survives_storage(variant)
        if is_new:
            yield from answering.nothing_fails(variant)
            if with_slow_checks:
                yield from answering.flawed_is_right_without_slips(variant)
            yield from answering.notebook_works(variant, self.shared_files)
        lang = LANGUAGES[seed % len(LANGUAGES)]
        yield from self._marking_faults(variant, lang)
        if self.entry.worked_out:
            yield from self._marking_faults(as_choice, lang)

    def _marking_faults(self, variant: Variant, lang: str) -> Iterator[str]:
        """Mistakes are typed in `lang` alone."""
        is_new = self._first_time("mark", variant)
        if is_new:
            yield from answering.key_passes(variant)
        if self._first_time(f"diagnose in {lang}", variant):
            yield from answering.mistakes_are_diagnosed(variant, lang)
        if is_new:
            yield from answering.options_differ(variant)

    def _count(self, variant: Variant) -> Iterator[str]:
        self.mistakes_met.update(name for part in variant.parts for name in part.mistakes)
        if not self._first_time("count", variant):
            return
        twin = self._by_appearance.setdefault(_appearance(variant), variant)
        for part, other in zip(variant.parts, twin.parts, strict=True):
            has_key = not (part.kind.by_hand or part.kind.runs_code)
            if has_key and part.kind.credit(other.key, part.key) < 1:
                yield f"another variant reads the same and has another {part.name}; the prompt leaves something out"

    def _first_time(self, task: str, variant: Variant) -> bool:
        """False if the task was done on this very variant under an earlier seed, as is usual with few variants."""
        if variant.cases:
            return True  # hidden inputs hardly ever repeat
        done = (task, self.entry.givens.dump_json(variant.given), tuple(variant.order.items()))
        if done in self._done:
            return False
        self._done.add(done)
        return True


def _appearance(variant: Variant) -> str:
    lang = variant.exercise.languages[0]
    sections = [name for name in variant.exercise.words[lang] if name.startswith(("prompt", "part", "option"))]
    texts = [variant.text(name, lang) for name in sections]
    return json.dumps([texts, stored_data(variant.examples), variant.beyond_words])
