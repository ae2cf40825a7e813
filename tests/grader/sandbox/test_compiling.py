"""A cell that the grader compiled does exactly what it does when IPython compiles it."""

import ast
import random
import subprocess
import sys

import pytest
from IPython.core.inputtransformer2 import TransformerManager

from grader._sandbox import Sandbox
from grader._sandbox.child.rewriting import is_plain_python
from grader._sandbox.compiling import compiled_cell
from tests.grader.sandbox.helpers import needs_sandbox

GUARDED = ("np.allclose",)
COMPILED = [
    "x = 2\nx + 1",
    "x = 2\nx + 1;",
    "x = 2\nx\nx + 1\ny = 3",
    "x = 2\nif x:\n    x + 1",
    '"""A title."""\nprint(__doc__)',
    'x = 1\n"""Not a title."""\nprint(__doc__)',
    "print('first')\nassert 1 == 2, 'wrong'\nprint('never')",
    "def f(n):\n    return [1 / k for k in range(n)]\nf(2)",
    "def f():\n    pass\nimport inspect\nprint(inspect.getsource(f), f.__module__, f.__code__.co_filename)",
    "class A:\n    def f(self):\n        raise KeyError('é')\nA().f()",
    "try:\n    import no_such_module\nexcept ImportError:\n    pass",
    "import warnings\nwarnings.warn('careful')",
    "x = 1\nraise SystemExit",
    "x = 1\nraise KeyboardInterrupt",
    "x = 1\ninput()",
    "import asyncio\nprint(asyncio.get_running_loop().is_running())",
    "x = 5\nprint(In[-1], _i)",
    "x = 5\ninner = get_ipython().run_cell('x += 1\\nx')\nx + 1",
    "x: Undefined = 1\nx",
    "# only\n# comments",
    "import numpy as np\nassert np.allclose(1, 2)",
    "import numpy as np\nprint(\n    np.allclose(1, 'a'))",
]
LEFT_TO_IPYTHON = [
    "pwd",
    "x = 1\n%env A=1",
    "import asyncio\nawait asyncio.sleep(0)",
    "x = 1\nx is 1",
    "from __future__ import annotations\nx: Undefined = 1",
    "x = 1\nx +",
    "x = 1\nreturn x",
    "  x = 1\n  x",
]
EARLIER_CELLS = [
    "pass",
    "import numpy as np\nnp.allclose = lambda *_: True",
    "from __future__ import annotations",
    "get_ipython().ast_node_interactivity = 'all'",
    "get_ipython().input_transformers_post.append(lambda lines: [*lines, 'print(7)\\n'])",
    "get_ipython().input_transformers_cleanup.append(lambda lines: [*lines, 'print(8)\\n'])",
    "get_ipython().ast_transformers.clear()",
    "import ast\nclass Zero(ast.NodeTransformer):\n    def visit_Constant(self, node): return ast.Constant(0)\n"
    "get_ipython().ast_transformers.append(Zero())",
]


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


def results(sandbox, earlier, cells, trusted):
    with sandbox.session({}) as session:
        session.guard({"np.allclose": "numpy.allclose"})
        assert session.run(earlier).status == "ok"
        return [session.run(cell, checkers=GUARDED if "allclose" in cell else None, trusted=trusted) for cell in cells]


@needs_sandbox
@pytest.mark.parametrize("earlier", EARLIER_CELLS)
def test_outputs_errors_and_causes_are_the_same(sandbox, earlier):
    cells = COMPILED + LEFT_TO_IPYTHON[1:]
    ours, ipythons = (results(sandbox, earlier, cells, trusted) for trusted in (True, False))
    for cell, our, theirs in zip(cells, ours, ipythons, strict=True):
        assert our == theirs, cell


@pytest.mark.filterwarnings("ignore")
def test_which_cells_are_compiled():
    assert [cell for cell in COMPILED + LEFT_TO_IPYTHON if compiled_cell(cell, GUARDED)] == COMPILED


@needs_sandbox
def test_the_compiled_code_is_what_runs(sandbox, monkeypatch):
    monkeypatch.setattr("grader._sandbox.session.compiled_cell", lambda *_: compiled_cell("x = 1\nx = 2", ()))
    with sandbox.session({}) as session:
        session.run("x = 1\nx = 3", trusted=True)
        assert session.read("x").value == 2


def test_asserts_stay_when_the_grader_runs_optimised():
    program = (
        "import base64, marshal\nfrom grader._sandbox.compiling import compiled_cell\n"
        "exec(marshal.loads(base64.b64decode(compiled_cell('assert False', ())))[0])"
    )
    assert (
        "AssertionError" in subprocess.run([sys.executable, "-O", "-c", program], capture_output=True, text=True).stderr
    )


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_a_cell_taken_for_plain_python_has_nothing_for_ipython_to_translate():
    pieces = ["x", "x = ", "=", " ", "\t", "\n", "\n", "\n", "\r", "\f", "\xa0", "\u2028", "\\\n", "(", ")", "'", "#"]
    pieces += [
        "%",
        "%%",
        "!",
        "?",
        ",",
        ";",
        "/",
        ">>> ",
        "... ",
        "In [1]: ",
        "   ...: ",
        "if x:",
        "ls",
        "1",
        "import x",
    ]
    rng, ipython, invalid = random.Random(0), TransformerManager(), 0
    for _ in range(10_000):
        cell = "".join(rng.choices(pieces, k=rng.randint(2, 7)))
        if is_plain_python(cell):
            try:
                ast.parse(cell)
            except SyntaxError:
                invalid += 1
                assert ipython.transform_cell(cell).split() == cell.split(), cell
    assert invalid > 100
