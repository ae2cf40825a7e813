"""Answers and functions that are wrong for their author and right for one particular classmate.

Variants are drawn independently, so an honest student's wrong answers say nothing about any classmate's keys.
Each wrong answer is looked up in an index of the keys, and only the few classmates whom that finds are examined.
Several classmates may have one specification, so for a function the wording of the code counts too.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher

import numpy as np

from assignments.internal.exercises import Bank, differences_that_matter, ordinary_answers
from grader._marks.papers import Paper, Response
from grader._marks.similarity import texts
from grader._marks.similarity.evidence import LISTED_BELOW, Evidence, Finding
from grader._marks.similarity.keys import Answers, ExerciseKeys

MOST_MATCHES = 100  # an answer that is the key of more classmates than this points at none
MOST_EXAMINED = 8  # classmates for each paper
# A slip can turn a function into another valid one, as tanh for arctan does. This is the assumed chance of one slip.
CHANCE_OF_SLIP = 0.01
# Honest code is more alike than prose, and one choice of a name repeats in many phrases. So it counts for less.
CODE_ALIKE = 0.95
LEAST_CHANCE_OF_CODE = 1e-4
MAX_SOURCE = 20_000  # characters


class Lookup:
    def __init__(self, bank: Bank, papers: Sequence[Paper]) -> None:
        self.papers = papers
        self.owners: dict[str, list[int]] = defaultdict(list)  # by exercise: the paper of each row of its keys
        self.rows: dict[tuple[str, int], int] = {}
        for index, paper in enumerate(papers):
            for exercise in paper.responses:
                self.rows[exercise, index] = len(self.owners[exercise])
                self.owners[exercise].append(index)
        self.keys = {
            exercise: ExerciseKeys(bank, [papers[index].responses[exercise].variant for index in owners])
            for exercise, owners in self.owners.items()
        }
        # By exercise and student: the papers with nearly the same code, and the chance of that.
        self.alike: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
        for exercise, owners in self.owners.items():
            codes = [papers[index].responses[exercise].code for index in owners]
            for a, b, of_phrases in texts.alike(codes, CODE_ALIKE):
                chance = max(of_phrases, LEAST_CHANCE_OF_CODE)
                self.alike[exercise, papers[owners[a]].student][owners[b]] = chance
                self.alike[exercise, papers[owners[b]].student][owners[a]] = chance

    def findings(self) -> Iterator[Finding]:
        for paper in self.papers:
            yield from self._findings_of(paper)

    def _findings_of(self, paper: Paper) -> Iterator[Finding]:
        """The strongest first. An answer that one classmate explains is not held against another."""
        wrong = {exercise: response.wrong for exercise, response in paper.responses.items() if response.wrong}
        candidates = self._candidates(paper, wrong)
        if not candidates:
            return
        wrong = {exercise: left for exercise in wrong if (left := _unexplained(paper.responses[exercise]))}
        while found := [each for index in candidates if (each := self._finding(paper, wrong, index))]:
            found.sort(key=_rank)
            best = found[0]
            rivals = [each for each in found if _rank(each) == _rank(best) and each.students != best.students]
            if not rivals:
                yield best
            used = {each.question for each in best.evidence}
            wrong = {exercise: answers for exercise, answers in wrong.items() if exercise not in used}

    def _candidates(self, paper: Paper, wrong: Mapping[str, Answers]) -> list[int]:
        """The papers whose keys fit the most, and the rarest, of these answers, and those with nearly the same code."""
        weights: dict[int, float] = defaultdict(float)
        for exercise, answers in wrong.items():
            for part, answer in answers.items():
                rows = self.keys[exercise].of_class(part).rows_with(answer, MOST_MATCHES)
                for row in rows:
                    weights[self.owners[exercise][row]] += math.log(1 + len(self.papers) / len(rows))
        others = [index for index in weights if self.papers[index].student != paper.student]
        by_keys = sorted(others, key=lambda index: -weights[index])[:MOST_EXAMINED]
        by_code = [index for exercise in wrong for index in self.alike[exercise, paper.student]]
        return list(dict.fromkeys(by_keys + by_code[:MOST_EXAMINED]))

    def _finding(self, paper: Paper, wrong: Mapping[str, Answers], index: int) -> Finding | None:
        by_question = []
        for exercise, answers in wrong.items():
            if (exercise, index) in self.rows:
                keys, row = self.keys[exercise], np.array([self.rows[exercise, index]])
                fitting = {part: each for part, each in answers.items() if keys.of_class(part).hits(each, row).all()}
                if fitting:
                    chance = keys.chance(fitting) * self.alike[exercise, paper.student].get(index, 1.0)
                    by_question.append(_evidence(paper, self.papers[index], exercise, fitting, chance))
        chance = chance_of_matches([each[0].chance for each in by_question], len(wrong))
        if chance * len(self.papers) * (len(self.papers) - 1) > LISTED_BELOW:
            return None
        return Finding(tuple(each for question in by_question for each in question), chance)


def chance_of_matches(chances: Sequence[float], tried: int) -> float:
    """The chance of matches this rare among `tried` wrong answers. Any k of them might have been those that match."""
    rarest = sorted(chances)
    return min(math.comb(tried, k) * math.prod(rarest[:k]) for k in range(len(rarest) + 1))


def _rank(finding: Finding) -> tuple[float, float]:
    """Among classmates with one specification, the one whose code is most alike comes first."""
    functions = [each for each in finding.evidence if each.kind == "function"]
    alike = sum(SequenceMatcher(None, f.answer.split(), f.classmate_answer.split()).ratio() for f in functions)
    return finding.chance, -alike


def _unexplained(response: Response) -> Answers:
    return {
        part.name: response.wrong[part.name]
        for part in response.variant.parts
        if part.name in response.wrong
        and not any(each.accepts(response.wrong[part.name]) for each in ordinary_answers(response.variant, part))
    }


def _evidence(author: Paper, classmate: Paper, exercise: str, fitting: Answers, chance: float) -> list[Evidence]:
    own, other = author.responses[exercise], classmate.responses[exercise]
    parts = [pair for pair in zip(own.variant.parts, other.variant.parts, strict=True) if pair[0].name in fitting]
    differences = {
        mine.name: differences_that_matter(own.variant, other.variant, mine.name)
        for mine, _ in parts
        if mine.kind.runs_code
    }
    chance *= CHANCE_OF_SLIP ** len({field for fields in differences.values() for field in fields})
    found = []
    for mine, theirs in parts:
        about = exercise, mine.name, author.student, classmate.student, chance
        if mine.name in differences:
            fields = differences[mine.name].items()
            asked_of_author = "\n".join(f"{field} = {value}" for field, (value, _) in fields)
            asked_of_classmate = "\n".join(f"{field} = {value}" for field, (_, value) in fields)
            sources = own.code.answer[:MAX_SOURCE], other.code.answer[:MAX_SOURCE]
            found.append(Evidence("function", *about, *sources, asked_of_author, asked_of_classmate))
        else:
            answer = mine.kind.show(np.resize(fitting[mine.name], np.shape(theirs.key)), "en")
            keys = mine.kind.show(mine.key, "en"), theirs.kind.show(theirs.key, "en")
            found.append(Evidence("answer", *about, answer, "", *keys))
    return found
