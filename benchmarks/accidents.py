"""Counts what becomes of simulated `rnn` notebooks. From the checkout: python -m benchmarks.accidents [--help]"""

import argparse
import sys
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from grader._judge.submission import mark_submission
from grader._sandbox import Limits, Sandbox
from tests.grader.marking.accidents import Rnn, ordinary_student, result_of, with_accidents

VARIANTS = 20
ACCIDENTS_EACH = (1, 1, 2, 3, 4)  # in turn, so two notebooks in five have one accident


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notebooks", type=int, default=2000, help="right notebooks with accidents")
    parser.add_argument("--ordinary", type=int, default=300, help="notebooks with wrong answers and scratch cells")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        rnn = Rnn.release(Path(folder), VARIANTS)
        seeds = range(options.seed, options.seed + options.notebooks)
        met = report_accidents(in_parallel(right_work, rnn, seeds, options.jobs))
        seeds = range(options.seed, options.seed + options.ordinary)
        report_ordinary(in_parallel(ordinary_work, rnn, seeds, options.jobs))
    return 0 if met else 1


def in_parallel(simulate: Callable, rnn: Rnn, seeds: range, jobs: int) -> list:
    with ProcessPoolExecutor(jobs) as pool:
        shares = pool.map(partial(in_one_sandbox, simulate, rnn), [seeds[start::jobs] for start in range(jobs)])
        return [result for share in shares for result in share]


def in_one_sandbox(simulate: Callable, rnn: Rnn, seeds: range) -> list:
    with Sandbox(Limits()) as sandbox:
        return [simulate(rnn, seed, sandbox) for seed in seeds]


def right_work(rnn: Rnn, seed: int, sandbox: Sandbox) -> tuple[list[str], str]:
    work, accidents = with_accidents(rnn, seed, ACCIDENTS_EACH[seed // VARIANTS % len(ACCIDENTS_EACH)])
    result = result_of(work, sandbox)
    if result == "silent loss":
        print(f"Silent loss with seed {seed}: {', '.join(accidents)}", flush=True)
    return accidents, result


def ordinary_work(rnn: Rnn, seed: int, sandbox: Sandbox) -> str:
    outcome = mark_submission(ordinary_student(rnn, seed).job(), sandbox)
    if outcome.status == "needs-review":
        print(f"Held with seed {seed}: {outcome.reason}", flush=True)
    return outcome.status


def report_accidents(results: list[tuple[list[str], str]]) -> bool:
    single = Counter(result for accidents, result in results if len(accidents) == 1)
    several = Counter(result for accidents, result in results if len(accidents) > 1)
    held_for = Counter(accidents[0] for accidents, result in results if len(accidents) == 1 and result == "held")
    print(f"One accident: {dict(single)}\nHeld for: {dict(held_for)}\nTwo to four accidents: {dict(several)}")
    met = not (single + several)["silent loss"] and single["held"] * 6 <= single.total()
    print(f"No silent loss, and at most one in six held with one accident: {'met' if met else 'MISSED'}", flush=True)
    return met


def report_ordinary(statuses: list[str]) -> None:
    print(f"Wrong answers beside scratch cells: {statuses.count('needs-review')} of {len(statuses)} held")


if __name__ == "__main__":
    sys.exit(main())
