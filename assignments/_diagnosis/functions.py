"""Diagnoses a function from what it returned for the hidden cases."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from assignments._diagnosis import relations, specifications
from assignments._diagnosis.evidence import Evidence
from assignments._diagnosis.findings import Diagnosis, Explanation, Finding
from assignments._diagnosis.search import Change, Changes, Search
from assignments._kinds.code import Failed, Results, close
from assignments._kinds.data import is_table
from assignments._variant import Asked, Variant

NEAREST_SLIPS = 6
MAX_EXPLANATIONS = 3  # more than these say nothing about the answer


def diagnose(variant: Variant, part: Asked, answer: Results) -> Diagnosis:
    with np.errstate(all="ignore"):
        evidence = Evidence(variant, part, answer)
        if not evidence.wrong:  # right wherever it returned at all
            return Diagnosis(complete=False)
        if lone := _one_of_two_returned(evidence):
            return lone
        slips = _slips(part)
        if found := _explain_all_outputs(evidence, slips):
            diagnosis = Diagnosis(found, complete=all(answer))
        else:
            diagnosis = Diagnosis(_explain_some_outputs(evidence, slips), complete=False)
        if "outputs-in-other-order" in diagnosis.mistakes:  # then every shape and entry is wrong for that one reason
            return diagnosis
        return replace(diagnosis, places=tuple(_places(evidence)))


def diagnose_unreadable(part: Asked, names: Sequence[str], returned: Sequence[Any]) -> Diagnosis:
    """For a function that never gave the values asked for."""
    if any(isinstance(each, Failed) for each in returned):
        return Diagnosis()
    if all(each is None for each in returned):
        return Diagnosis.either("missing-return")
    if len(names) < 2:
        return Diagnosis()
    for index, name in enumerate(names):
        try:
            padded = part.kind.accept([_with_gap(each, index) for each in returned], part.key, "en")
        except ValueError:  # more than one value is missing
            break
        others = [position for position in range(len(names)) if position != index]
        if all(got and close(got[i], wanted[i]) for got, wanted in zip(padded, part.key, strict=True) for i in others):
            return Diagnosis(((Finding("output-missing", (name,)),),))
    return Diagnosis()


def _one_of_two_returned(evidence: Evidence) -> Diagnosis | None:
    """Only one of two values was returned: an array with two rows, which were taken for the two values."""
    if len(evidence.names) != 2:
        return None
    for index, missing in enumerate(reversed(evidence.names)):
        rows = [(got, wanted[index]) for got, wanted in zip(evidence.answer, evidence.key, strict=True) if wanted]
        if all(isinstance(whole, np.ndarray) and whole.shape[:1] == (2,) for _, whole in rows) and all(
            close(got[row], np.asarray(whole[row])) for got, whole in rows for row in (0, 1)
        ):
            return Diagnosis(((Finding("output-missing", (missing,)),),))
    return None


def _with_gap(returned: Any, index: int) -> list[Any]:
    values = list(returned) if isinstance(returned, tuple | list) else [returned]
    return [*values[:index], 0, *values[index:]]


def _explain_all_outputs(evidence: Evidence, slips: Sequence[Change]) -> tuple[Explanation, ...]:
    """The simplest explanations of every output. Each stage runs only if those before it found nothing."""
    if evidence.is_zero:
        return ((Finding("all-zero"),),)
    entry, given = evidence.variant.exercise, evidence.part.given
    search = Search(evidence.trial, evidence.alters, evidence.fits, evidence.outputs)
    if found := search.singles(slips):
        return _explanations(found)
    if swapped := _other_order(evidence, evidence.key):
        return (swapped,)
    likely = list(specifications.likely_changes(entry, given))
    settings = evidence.unlike(likely, slips)
    if found := search.singles(settings):
        return _explanations(found)
    related = _related(evidence, evidence.key)
    changes = [*slips, *settings]
    # Outputs that are wrong in different ways are more simply explained by two slips, if two fit.
    if related and len(related) == 1:
        return (related,)
    if in_some := _in_wrong_outputs(evidence, slips):
        return in_some
    if found := search.pairs(changes, [slip for slip in slips if slip.slip in evidence.part.definition.mistakes]):
        return _explanations(found)
    if related:
        return (related,)
    if both := tuple(_changed_and_related(evidence, changes)):
        return tuple(dict.fromkeys(each for each in both if len(each) == min(map(len, both))))[:MAX_EXPLANATIONS]
    scales = list(specifications.scales(entry, given))
    nearest = sorted(slips, key=lambda slip: search.distance((slip,)))[:NEAREST_SLIPS]
    # First without slips, since one can come nearer than any single field of a classmate's specification does.
    found = search.step_by_step(likely, scales) or search.step_by_step([*nearest, *settings], scales)
    return _explanations(found)


def _in_wrong_outputs(evidence: Evidence, slips: Sequence[Change]) -> tuple[Explanation, ...]:
    """A slip that would spoil other outputs too, but was made only in working out the wrong ones."""
    wrong, found = set(evidence.wrong), []
    for change in slips:
        trial = evidence.trial((change,))
        results = evidence.results((change,)) if trial and wrong <= trial.agrees else None
        if results and wrong.isdisjoint(evidence.differing(results)):
            outputs = tuple(name for index, name in enumerate(evidence.names) if index in wrong)
            found.append((replace(change, finding=replace(change.finding, outputs=outputs)),))
    return _explanations(found)


def _slips(part: Asked) -> list[Change]:
    """`name/form` is one of several forms of the slip `name`."""
    definition = part.definition
    names = {slip: slip.partition("/")[0] for slip in definition.slips}
    slips = [Change(Finding(name), name, slip=slip) for slip, name in names.items()]
    whole = [Change(Finding(name), name, mistake=name) for name in definition.mistakes if name not in definition.slips]
    return [*whole, *slips]


def _explanations(found: Sequence[Changes]) -> tuple[Explanation, ...]:
    distinct = {frozenset(findings): findings for findings in (tuple(c.finding for c in made) for made in found)}
    return tuple(distinct.values()) if len(distinct) <= MAX_EXPLANATIONS else ()


def _changed_and_related(evidence: Evidence, changes: Sequence[Change]) -> Iterator[Explanation]:
    for change in changes:
        # A change that spoils a right output could only be undone by the relation, and then neither was made.
        is_possible = evidence.alters(change) and evidence.alters(change) <= set(evidence.wrong)
        results = evidence.results((change,)) if is_possible and evidence.resembles(change) else None
        if results and (related := _other_order(evidence, results) or _related(evidence, results)):
            yield (change.finding, *related)


def _other_order(evidence: Evidence, key: Results) -> Explanation:
    """Every value that was asked for is there, in another's place."""
    places = evidence.differing(key)
    sources = [[other for other in places if evidence.agrees(key, place, other)] for place in places]
    if all(sources) and {source for each in sources for source in each} == set(places):
        return (Finding("outputs-in-other-order"),)
    return ()


def _related(evidence: Evidence, key: Results, every: bool = True) -> Explanation:
    """How each wrong output relates to the right one. With `every`, nothing unless all of them do."""
    outputs: dict[Finding, list[str]] = {}
    for index in evidence.differing(key):
        if finding := _relation(evidence, key, index):
            outputs.setdefault(finding, []).extend(evidence.names[index : index + 1])
        elif every:
            return ()
    return tuple(replace(finding, outputs=tuple(names)) for finding, names in outputs.items())


def _relation(evidence: Evidence, key: Results, index: int) -> Finding | None:
    got, wanted = evidence.arrays(index, key)
    if not got or not all(array.size for array in got):
        return None
    if not any(array.any() for array in got):
        return Finding("all-zero")
    if not all(np.isfinite(array).all() for array in got):
        return None
    if finding := relations.rearrangement(got, wanted, close) or relations.factor(got, wanted, close, evidence.sizes):
        return finding
    if all(relations.rounded(mine, right, 5) for mine, right in zip(got, wanted, strict=True)):
        return Finding("rounds-the-result")
    return Finding("returns-its-input") if evidence.is_an_argument(index) else None


def _explain_some_outputs(evidence: Evidence, slips: Sequence[Change]) -> tuple[Explanation, ...]:
    """A slip that gives some of the wrong outputs exactly, and spoils none of the right ones."""
    wrong, explained = frozenset(evidence.wrong), {}
    for change in slips:
        trial = evidence.trial((change,))
        if trial and trial.agrees & wrong & evidence.alters(change) and evidence.alters(change) <= wrong:
            results = evidence.results((change,))
            explained[change] = len(wrong - set(evidence.differing(results))) if results else 0
    most = max(explained.values(), default=0)
    if most and (found := _explanations([(change,) for change, count in explained.items() if count == most])):
        return found
    related = _related(evidence, evidence.key, every=False)
    return (related,) if related else ()


def _places(evidence: Evidence) -> Iterator[Finding]:
    names = evidence.names
    right = tuple(name for index, name in enumerate(names) if index not in evidence.wrong)
    if right:
        yield Finding("right-outputs", right)
        yield Finding("wrong-outputs", tuple(name for name in names if name not in right))
    yield from filter(None, (_place(evidence, index) for index in evidence.wrong))


def _place(evidence: Evidence, index: int) -> Finding | None:
    got, wanted = evidence.arrays(index, evidence.key)
    name = evidence.names[index : index + 1] or (evidence.part.name,)
    for mine, right in zip(evidence.answer, evidence.key, strict=True):
        if right and is_table(right[index]) and not close(mine[index], right[index]):
            return Finding(_table_fault(mine[index], right[index]), name)
    cases = list(zip(got, wanted, strict=True))
    if any(mine.squeeze().shape != right.squeeze().shape for mine, right in cases):
        return Finding("wrong-shape", name)
    if any(np.isfinite(right).all() and not np.isfinite(mine).all() for mine, right in cases):
        return Finding("not-finite", name)
    if not cases or not (place := relations.first_wrong_index(got, wanted, close)):
        return None
    axis, first = place
    in_steps = [right.shape[axis] for right in wanted] == [sizes.get("T") for sizes in evidence.sizes]
    values = f"[{':, ' * axis}{first}]", str(first + 1)
    return Finding("wrong-from-step" if in_steps else "wrong-from-index", name, values=values)


def _table_fault(got: Any, wanted: Any) -> str:
    """The first way in which a result differs from the DataFrame or Series that was wanted."""
    if not is_table(got) or got.ndim != wanted.ndim:
        return "not-a-data-frame" if wanted.ndim == 2 else "not-a-series"
    if wanted.ndim == 2 and set(map(str, got.columns)) != set(map(str, wanted.columns)):
        return "wrong-columns"
    if len(got) != len(wanted):
        return "wrong-row-count"
    if close(_by_rows(got), _by_rows(wanted)):
        return "wrong-row-order"
    return "wrong-row-labels" if close(got.set_axis(wanted.index), wanted) else "wrong-values"


def _by_rows(table: Any) -> Any:
    """Sorted by what its rows hold, so that tables that differ only in the order of their rows become equal."""
    columns = [table] if table.ndim == 1 else [column for _, column in sorted(table.items(), key=lambda x: str(x[0]))]
    rows = list(map(str, zip(*columns, strict=True)))
    return table.iloc[sorted(range(len(rows)), key=rows.__getitem__)]
