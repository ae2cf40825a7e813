"""How many wrong answers are diagnosed: `python benchmarks/diagnosis.py [seen|unseen|chance] [--each]`.

The answers in `wrong_answers/` were written by a model from the handouts alone. `NAME.variants.jsonl` has the numbers
that its simulated students were given; hidden cases are drawn afresh. Whether a diagnosis is the right one takes a
reader: `--each` prints it beside the cause that the writer stated.

`chance` spoils right numbers at random, so that there is no cause to find, and counts how often one is named anyway.
"""

import copy
import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from assignments._bank import Bank
from assignments._diagnosis.feedback_text import diagnosis_text
from assignments._diagnosis.python_errors import with_error
from assignments._kinds.code import Failed
from assignments._kinds.numeric import Array, Numeric
from assignments._marking import Marked, mark
from assignments._variant import Asked, Variant, as_python
from grader._sandbox.child.values import decode, encode

FOLDER = Path(__file__).with_name("wrong_answers")
BANK = Bank()
# These say only what anyone can see by comparing the answer with the key, and that is true of a random slip too.
SYMPTOMS = {"nearly-right", "off-by-one", "too-few-digits"}


def rows(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (FOLDER / f"{name}.jsonl").read_text("utf-8").splitlines()]


def variant_of(issued: dict[str, Any]) -> Variant:
    entry = BANK[issued["exercise"]]
    given, rng = entry.givens.validate_python(issued["given"]), np.random.default_rng(0)
    variant = replace(BANK.textbook(entry.id), given=given)
    cases = {part.name: part.kind.draw(part, rng, shuffle=False).cases for part in variant.parts}
    order = {name: tuple(options) for name, options in issued["order"].items()}
    return replace(variant, order=order, cases=cases)


def as_the_judge_gets_it(value: Any) -> Any:
    return decode(encode(value))


def answered(name: str) -> Iterator[tuple[dict[str, Any], Variant, dict[str, Any]]]:
    issued = {(row["assignment"], row["student"], row["exercise"]): row for row in rows(f"{name}.variants")}
    for row in rows(name):
        variant, namespace = variant_of(issued[row["assignment"], row["student"], row["exercise"]]), {"np": np}
        with np.errstate(all="ignore"), redirect_stdout(None):
            exec(row["source"], namespace)
            answers = {p.name: p.kind.fetch(p, namespace.get(p.name), as_the_judge_gets_it) for p in variant.parts}
        yield row, variant, answers


def diagnosed(variant: Variant, answers: dict[str, Any], source: str) -> Marked:
    """As the judge does it: a function that raised is run on the visible example too."""
    marked, parts = mark(variant, answers), []
    for part, result in zip(variant.parts, marked.parts, strict=True):
        if part.kind.runs_code and any(isinstance(each, Failed) for each in answers[part.name] or ()):
            result = replace(result, diagnosis=with_error(result.diagnosis, error_on_example(part, source)))
        parts.append(result)
    return Marked(tuple(parts))


def error_on_example(part: Asked, source: str) -> str:
    namespace: dict[str, Any] = {"np": np}
    exec(source, namespace)
    try:
        with np.errstate(all="ignore"):
            namespace[part.name](*copy.deepcopy(part.examples[0]))
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return ""


def outcome(row: dict[str, Any], marked: Marked, answers: dict[str, Any]) -> str:
    if row["right"]:
        return "right, and passed" if marked.fraction == 1 else "RIGHT, BUT FAILED"
    if marked.fraction == 1:
        return "wrong, but passed"
    if marked.mistakes:
        return "diagnosed"
    raised = row["kind"] == "code" and any(isinstance(each, Failed) for calls in answers.values() for each in calls)
    return "raised an error" if raised else "not diagnosed"


def described(marked: Marked) -> str:
    return "; ".join(
        " or ".join(
            " + ".join(" ".join([one.name, *one.outputs, *one.values]) for one in each) for each in explanations
        )
        + ("" if part.diagnosis.complete else " (in part)")
        for part in marked.parts
        if (explanations := part.diagnosis.explanations)
    )


def main(name: str, each: bool) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for number, (row, variant, answers) in enumerate(answered(name), 1):
        began = time.process_time()
        marked = diagnosed(variant, answers, row["source"])
        milliseconds = 1000 * (time.process_time() - began)
        counts[row["kind"], result := outcome(row, marked, answers)] += 1
        if each and result != "right, and passed":
            print(f"{number} {variant.id}: {row['cause']}")
            print(f"    {described(marked) or result} [earns {marked.fraction:.2f}, {milliseconds:.0f} ms]")
            print("    " + " ".join(diagnosis_text(variant, [part.diagnosis for part in marked.parts], "en").split()))
    for (kind, result), count in sorted(counts.items()):
        print(f"{kind:8} {result:18} {count:4}")


def with_random_slip(part: Asked, rng: np.random.Generator) -> Array:
    """The key as a student writes it, with one digit of one entry changed, or one entry off by up to a half."""
    entries = [part.kind.literal(np.asarray(entry)) for entry in part.key.flat]
    index = rng.integers(len(entries))
    text = entries[index]
    if rng.random() < 0.5:
        digits = [at for at, character in enumerate(text.partition("e")[0]) if character.isdigit()]
        at = rng.choice(digits[1:] if text.lstrip("-").startswith("0.") else digits)
        entries[index] = f"{text[:at]}{rng.integers(10)}{text[at + 1 :]}"
    else:
        entries[index] = part.kind.literal(np.asarray(float(text) * rng.uniform(0.5, 1.5)))
    return np.array(entries, dtype=float).reshape(part.key.shape)


def carried_through(variant: Variant, slipped: Asked, value: Array) -> dict[str, Any]:
    """The numeric answers of a student who slips in one part, and works out the later ones from it."""
    answers: dict[str, Any] = {}
    for part in variant.parts:
        if isinstance(part.kind, Numeric):
            answer = value if part is slipped else part.key
            if slipped.name in answers and part.definition.follow:
                with suppress(LookupError, ArithmeticError, ValueError), np.errstate(all="ignore"):
                    answer = part.worked(part.definition.follow(part.given, answers))
            answers[part.name] = as_python(answer)
    return answers


def random_slips(seeds: range, slips_a_part: int) -> Iterator[tuple[Variant, Asked, Array, tuple[str, ...]]]:
    """For each numeric part in the bank: a wrong answer with no cause, and the causes that are named for it."""
    rng = np.random.default_rng(seeds.start)
    numeric = [entry for entry in BANK if any(isinstance(part.answer, Numeric) for part in entry.parts.values())]
    for variant in (BANK.draw(entry.id, seed) for entry in numeric for seed in seeds):
        for index, part in enumerate(variant.parts):
            for _ in range(slips_a_part if isinstance(part.form, Numeric) else 0):
                value = with_random_slip(part, rng)
                if part.kind.credit(value, part.key) < 1:
                    found = mark(variant, carried_through(variant, part, value)).parts[index].diagnosis.mistakes
                    yield variant, part, value, tuple(name for name in found if name not in SYMPTOMS)


def chance(each: bool) -> None:
    counts: Counter[str] = Counter()
    for variant, part, value, causes in random_slips(range(12), slips_a_part=4):
        if not causes:
            counts["no cause named"] += 1
            continue
        is_authors = bool(part.kind.known_mistakes(part, value).explanations)
        counts["exactly one of the author's mistakes" if is_authors else "a cause found by the search"] += 1
        if each:
            print(f"{variant.id} {part.name}: {value.tolist()} for {part.key.round(5).tolist()}: {' '.join(causes)}")
    for result, count in sorted(counts.items()):
        print(f"{result:38} {count:5} {count / counts.total():6.1%}")


if __name__ == "__main__":
    if "chance" in sys.argv:
        chance("--each" in sys.argv)
    else:
        main("unseen" if "unseen" in sys.argv else "seen", "--each" in sys.argv)
