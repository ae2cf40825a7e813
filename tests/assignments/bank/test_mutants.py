"""The hidden cases must tell each model solution from every mutant of it that is really different.

A mutant is really different if it fails on the cases of some other drawing with the same specification.
"""

import ast
import copy
from dataclasses import replace

import numpy as np
import pytest

from assignments import Property
from assignments._bank import Bank
from assignments._marking import mark

BANK = Bank()
OTHER_OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.Mod: [ast.FloorDiv],
}
OTHER_NAMES = {"max": "min", "min": "max", "sum": "mean", "argmin": "argmax", "zeros": "ones", "reversed": "list"}
# Shortcuts that only a well-chosen case exposes, and that no change of one token makes.
SHORTCUTS = {
    "lm-window-gradients": [("V = len(b_y)", "V = tokens.max() + 1"), ("V = len(b_y)", "V = len(np.unique(tokens))")],
    "som-grid-epoch": [("eta * H", "{g.eta} * H"), ("    for x in X:", "    sigma = {g.sigma}\n    for x in X:")],
    "rnn-last-state": [("sequence[:length]", "sequence[:min(lengths)]")],
    "lm-clipping": [("for g in gradients))", "for g in gradients[:4]))")],
}


def replacements(node):
    if isinstance(node, ast.BinOp | ast.AugAssign):
        for operator in OTHER_OPERATORS.get(type(node.op), ()):
            yield type(node)(**{**dict(ast.iter_fields(node)), "op": operator()})
    if isinstance(node, ast.BinOp):
        yield from (node.left, node.right)
    elif isinstance(node, ast.AugAssign):
        yield ast.Assign([node.target], node.value)
    elif isinstance(node, ast.UnaryOp):
        yield node.operand
    elif isinstance(node, ast.Constant) and type(node.value) in (int, float):
        yield from (ast.Constant(value) for value in {node.value + 1, node.value - 1, 0} - {node.value})
    elif isinstance(node, ast.Attribute) and node.attr == "T":
        yield node.value
    elif isinstance(node, ast.Attribute) and node.attr in OTHER_NAMES:
        yield ast.Attribute(node.value, OTHER_NAMES[node.attr])
    elif isinstance(node, ast.Name) and node.id in OTHER_NAMES:
        yield ast.Name(OTHER_NAMES[node.id])
    elif isinstance(node, ast.Name) and node.id in ("B", "T", "K", "rows", "cols") and isinstance(node.ctx, ast.Load):
        yield from (ast.Constant(size) for size in (2, 3))
    elif isinstance(node, ast.Call) and node.keywords:
        yield ast.Call(node.func, node.args, [])


class Swap(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants(source):
    for index, node in enumerate(ast.walk(ast.parse(source))):
        for new in replacements(node):
            tree = ast.parse(source)
            yield ast.unparse(ast.fix_missing_locations(Swap([*ast.walk(tree)][index], copy.deepcopy(new)).visit(tree)))


def passes(variant, source):
    namespace = {"np": np}
    exec(source, namespace)
    with np.errstate(all="ignore"):
        answers = {part.name: part.kind.fetch(part, namespace[part.name], copy.copy) for part in variant.parts}
        return mark(variant, answers, search=False).fraction == 1


def with_other_cases(variant, seed):
    rng = np.random.default_rng(seed)
    drawn = {part.name: part.kind.draw(part, rng, shuffle=False) for part in variant.parts}
    return replace(variant, cases={name: each.cases for name, each in drawn.items()})


def surviving(variant):
    assert passes(variant, variant.solution_code)
    return [mutant for mutant in mutants(variant.solution_code) if passes(variant, mutant)]


# Where many results are right, a mutant may pass without being equivalent.
BY_PROPERTY = {entry.id for entry in BANK if any(isinstance(part.answer, Property) for part in entry.parts.values())}
CODE = [entry.id for entry in BANK if entry.runs_code and entry.id not in BY_PROPERTY]


@pytest.mark.slow
@pytest.mark.parametrize("exercise", CODE)
def test_a_mutant_that_passes_is_equivalent(exercise):
    for seed in range(3):
        variant = BANK.draw(exercise, seed)
        others = [with_other_cases(variant, other) for other in range(100, 110)]
        for mutant in surviving(variant):
            assert all(passes(other, mutant) for other in others), mutant


@pytest.mark.parametrize("exercise", SHORTCUTS)
def test_a_shortcut_fails_for_every_student(exercise):
    for variant in (BANK.draw(exercise, seed) for seed in range(8)):
        for right, wrong in SHORTCUTS[exercise]:
            assert right in variant.solution_code
            assert not passes(variant, variant.solution_code.replace(right, wrong.format(g=variant.given))), wrong
