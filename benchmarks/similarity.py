"""Whether the copy report finds planted copies and nobody else, and how its time grows with the class.

python benchmarks/similarity.py                            # quizzes of 300 and 3,000
python benchmarks/similarity.py --notebooks --sizes 300    # these are released and graded first, which takes longer
"""

import argparse
import json
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.copying_classes import FUNCTIONS, NAME, QUESTIONS, WRITTEN, notebook_class, quiz_class, student_id

MOST_GROWTH = 1.5  # in the time for each student: 3,000 take at most 15 times as long as 300


def gabarito(root: Path, *arguments: str) -> tuple[str, float]:
    """What it printed, and its CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = subprocess.run([sys.executable, "-m", "grader", *arguments], cwd=root, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if run.returncode:
        sys.exit(run.stderr)
    return run.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def trial(size: int, notebooks: bool, seed: int) -> dict[str, Any]:
    numeric = [exercise for exercise in QUESTIONS if exercise != WRITTEN]
    plants = {"all numbers": numeric, "two short answers": numeric[:2], "one exercise": ["som-update"]}
    plants |= {"a reworded text": [WRITTEN]} | ({"one function": list(FUNCTIONS)} if notebooks else {})
    planted = {name: (student_id(2 * n), student_id(2 * n + 1)) for n, name in enumerate(plants)}
    copies = {(planted[name][0], exercise): planted[name][1] for name in plants for exercise in plants[name]}
    with TemporaryDirectory() as folder:
        root = (notebook_class if notebooks else quiz_class)(Path(folder, "course"), size, copies, seed).root
        if notebooks:
            gabarito(root, "grade", NAME)
        printed, seconds = gabarito(root, "similarity", NAME, "--json")
    listed = {tuple(pair["students"]) for pair in json.loads(printed)["pairs"]}
    return {
        "students": size,
        "seed": seed,
        "cpu_seconds": round(seconds, 2),
        "missed": [name for name, pair in planted.items() if pair not in listed],
        "honest_pairs_listed": len(listed - set(planted.values())),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[300, 3000])
    parser.add_argument("--notebooks", action="store_true")
    parser.add_argument("--seeds", type=int, default=1, help="how many classes of each size")
    options = parser.parse_args()
    trials = []
    for size in options.sizes:
        for seed in range(options.seeds):
            trials.append(trial(size, options.notebooks, seed))
            print(json.dumps(trials[-1]), flush=True)
    small, large = trials[0], trials[-1]
    ratio, allowed = large["cpu_seconds"] / small["cpu_seconds"], MOST_GROWTH * large["students"] / small["students"]
    grew = large["students"] > small["students"]
    if grew:
        print(f"{large['students']} took {ratio:.1f} times as long as {small['students']} (at most {allowed:g}).")
    sys.exit(int((grew and ratio > allowed) or any(each["honest_pairs_listed"] for each in trials)))


if __name__ == "__main__":
    main()
