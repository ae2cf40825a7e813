"""Tables, dicts, classes and properties, as arguments and as answers."""

import json
from datetime import date

import numpy as np
import pandas as pd
import pytest

from assignments import Code, Numeric
from assignments._diagnosis.feedback_text import diagnosis_text
from assignments._errors import InputError
from assignments._kinds.data import MAX_ENTRIES, entries, restored_data, stored_data
from assignments._kinds.shared_rules import same_data
from assignments._marking import mark
from assignments._notebook.exercise_cells import answer_code
from assignments._verify.proof import prove
from grader._sandbox.child.values import NotPlain, decode, encode
from tests.assignments.authoring import write

TABLE = pd.DataFrame(
    {
        "city": ["Recife", "西安", None, "Recife"],
        "n": [1, 2, 3, 4],
        "rain": [0.5, np.nan, np.inf, 2.0],
        "wet": [True, False, True, True],
        "day": pd.date_range("2027-01-01", periods=4),
    }
)
TABLES = {
    "frame": TABLE,
    "filtered": TABLE[TABLE.n > 2],
    "grouped": TABLE.groupby(["city", "wet"]).n.mean(),
    "two levels of columns": TABLE.groupby("city").agg({"n": ["min", "max"]}),
    "dated": TABLE.set_index("day").n,
    "counts": TABLE.city.value_counts(),
    "unnamed": pd.Series([1.5, 2]),
}
LOSSY = {
    "empty": TABLE[TABLE.n > 9],
    "binned": TABLE.groupby(pd.cut(TABLE.n, 2), observed=True).n.sum(),
    "nullable": TABLE.convert_dtypes(),
    "category": TABLE.city.astype("category"),
    "nested": {"a": [[1, 2], [3]], ("b", 1): {"c": None, "d": np.array([np.nan, 1])}, 3: date(2027, 1, 1)},
}
WAYS = {
    "stored": lambda value: restored_data(json.loads(json.dumps(stored_data(value), allow_nan=False))),
    "sandbox": lambda value: decode(json.loads(json.dumps(encode(value)))),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", TABLES)
def test_a_table_comes_back_as_pandas_made_it(way, name):
    compare = pd.testing.assert_frame_equal if TABLES[name].ndim == 2 else pd.testing.assert_series_equal
    compare(WAYS[way](TABLES[name]), TABLES[name])


@pytest.mark.parametrize("name", [*TABLES, *LOSSY])
def test_the_key_equals_a_right_answer_in_the_notebook_and_out_of_the_sandbox(name):
    value = (TABLES | LOSSY)[name]
    key = WAYS["stored"](value)
    assert same_data(value, key) and same_data(WAYS["sandbox"](value), key)


def test_what_counts_in_a_table():
    means = TABLE.groupby("city").n.mean()
    assert same_data(TABLE[TABLE.columns[::-1]], TABLE)
    assert same_data(TABLE[TABLE.n > 2].reset_index(drop=True), TABLE[TABLE.n > 2])
    assert same_data(means.astype("float32"), means) and same_data(means, means.to_dict())
    wrong = [TABLE[::-1], TABLE.assign(n=[1, 2, 3, 5]), TABLE.assign(x=1), TABLE.fillna({"rain": 0}), TABLE.n, None, {}]
    assert not any(same_data(table, TABLE) for table in [*wrong, TABLE.rename(columns={"n": "m"})])
    assert not any(
        same_data(x, means) for x in (means.to_numpy(), means.set_axis(["a", "b"]), means.reset_index(), "x")
    )


@pytest.mark.parametrize(
    "parts",
    [[[0], ["a"], [[]], [None], [None]], [[0, 1], ["a"], [[1]], [None], [None]], [[0], ["a"], [[1]], [], []], [1]],
)
def test_a_table_that_does_not_fit_together_is_refused(parts):
    with pytest.raises(ValueError):
        decode({"table": parts})


def test_a_table_past_the_limit_is_refused():
    with pytest.raises(NotPlain, match="too large"):
        encode(pd.DataFrame(np.zeros((1000, 201))))


@pytest.mark.slow
@pytest.mark.parametrize(
    "make",
    [
        lambda n: np.full(n, 0.5),
        lambda n: ["some words"] * n,
        lambda n: "x" * n,
        lambda n: dict.fromkeys(range(n), 1),
        lambda n: pd.DataFrame({"a": range(n), "b": "text"}),
    ],
)
def test_the_most_data_that_verify_allows_crosses_the_sandbox(make):
    value = make(MAX_ENTRIES * 1000 // entries(stored_data(make(1000))))
    assert len(WAYS["sandbox"](value)) == len(value)


PANDAS = """
import pandas as pd
def cases(g, rng):
    table = pd.DataFrame({"city": list("abab"), "x": [*rng.normal(size=3).round(2), np.nan]}, index=[5, 6, 7, 8])
    return [(table.assign(day=pd.date_range("2027-01-01", periods=4)), {"a": [1, [2]], "inf": 3})]
def summary(how):
    return lambda table, options: (table.groupby("city").x.agg(how), table.dropna(), {"keys": list(options)})
exercise = Exercise(name="summary", answer=Code(cases, outputs=("means", "whole", "notes")),
    solve=lambda g: summary("mean"), mistakes={"sums": lambda g: summary("sum")})
"""
PANDAS_WORDS = "# T\n## prompt\nP\n## mistake sums\nS\n## solution\nS\n"
PANDAS_SOLUTION = """import pandas as pd
from statistics import mean

def summary(table, options):
    return table.groupby("city")["x"].mean(), table[table.x.notna()], dict(keys=[*options])
"""


def test_an_exercise_on_tables_holds_and_its_stub_imports_only_pandas(tmp_path):
    bank = write(tmp_path, PANDAS, PANDAS_WORDS, solution_jinja=PANDAS_SOLUTION)
    assert answer_code(bank.draw("sample", 0), "en", "handout").startswith("import pandas as pd\n\n\ndef summary(")
    assert prove(tmp_path, "sample", seeds=2).faults == ()


@pytest.mark.parametrize(
    ("place", "change", "told"),
    [
        (0, lambda means: means.reset_index(), "`means` should be a Series"),
        (0, lambda means: means[::-1], "in another order"),
        (0, lambda means: means.reset_index(drop=True), "wrong row labels"),
        (1, lambda whole: whole.x, "`whole` should be a DataFrame"),
        (1, lambda whole: whole.rename(columns=str.upper), "does not have the columns"),
        (1, lambda whole: whole[1:], "number of rows"),
        (1, lambda whole: whole.iloc[::-1, ::-1], "in another order"),
        (1, lambda whole: whole.assign(x=7), "some values are wrong"),
    ],
)
def test_a_student_is_told_how_a_table_is_wrong(tmp_path, place, change, told):
    variant = write(tmp_path, PANDAS, PANDAS_WORDS, solution_jinja=PANDAS_SOLUTION).draw("sample", 0)
    answer = list(variant.parts[0].key[0])
    answer[place] = change(answer[place])
    assert told in diagnosis_text(variant, [mark(variant, {"summary": [answer]}).parts[0].diagnosis], "en")


def test_a_stub_shows_the_public_methods_of_a_class(tmp_path):
    logic = """
def calls(Counter, n):
    return Counter(n).total
exercise = Exercise(**book, name="Counter", answer=Code(lambda g, rng: [(3,)], calls=calls),
    solve=lambda g: type("C", (), {"__init__": lambda self, n: setattr(self, "total", n)}))"""
    solution = "from dataclasses import dataclass, field\n@dataclass\nclass Counter:\n    n: int = 0\n"
    solution += (
        "    @property\n    def total(self):\n        return self._secret()\n    def _secret(self):\n        return 3"
    )
    stub = answer_code(write(tmp_path, logic, solution_jinja=solution).draw("sample", 0), "en", "handout")
    assert [line for line in stub.splitlines() if line and not line.startswith(8 * " ")] == [
        "from dataclasses import dataclass",
        "@dataclass",
        "class Counter:",
        "    n: int = 0",
        "    @property",
        "    def total(self):",
    ]


CLUSTERING = """
from assignments import Property
def check(g, labels, x, truth):
    np.zeros(9)[labels]  # an author may use labels as indices
    return bool(((labels[:, None] == labels) == (truth[:, None] == truth)).all())
exercise = Exercise(draw=draw, name="cluster", solve=lambda g: lambda x: (x > 0).astype(int),
    answer=Property(lambda g, rng: [(np.array([-3.0, 4, 5]), np.array([0, 1, 1]))], check=check, withheld=1))
"""


@pytest.mark.parametrize(
    ("returned", "verdict"),
    [
        ([7, 2, 2], "right"),
        (np.array([[1.0], [0.0], [0.0]]), "right"),
        (pd.Series([True, False, False]), "right"),
        ([0, 0, 1], "wrong"),
        (0, "malformed"),
        (["a", "b", "b"], "malformed"),
        ([np.nan, 1, 1], "malformed"),
        ([[0], [1, 1]], "malformed"),
        (None, "malformed"),
    ],
)
def test_any_valid_clustering_passes_in_any_usual_form(tmp_path, returned, verdict):
    variant = write(tmp_path, CLUSTERING, solution_jinja="def cluster(x): ...").draw("sample", 0)
    assert mark(variant, {"cluster": [returned]}).parts[0].verdict == verdict


@pytest.mark.parametrize(("returned", "verdict"), [([1, 0, 0], "right"), ([0, 0, 1], "wrong"), ([0, 1], "malformed")])
def test_plain_labels_do_where_the_model_returns_a_series(tmp_path, returned, verdict):
    logic = "import pandas as pd" + CLUSTERING.replace("(x > 0).astype(int)", "pd.Series(x > 0, dtype=int)")
    logic = logic.replace("np.zeros(9)[labels]", "labels = labels.to_numpy()")
    variant = write(tmp_path, logic, solution_jinja="def cluster(x): ...").draw("sample", 0)
    assert mark(variant, {"cluster": [returned]}).parts[0].verdict == verdict


def test_the_withheld_labels_reach_neither_the_sandbox_nor_the_handout(tmp_path):
    variant = write(tmp_path, CLUSTERING, solution_jinja="def cluster(x): ...").draw("sample", 0)
    (part,) = variant.parts
    assert [len(arguments) for arguments in part.kind.calls_to_make(part).arguments] == [1]
    assert "0, 1, 1" not in "".join(part.kind.checks(part, variant.solution_code))


def test_an_error_in_the_check_is_raised_and_is_not_a_zero(tmp_path):
    variant = write(tmp_path, CLUSTERING, solution_jinja="def cluster(x): ...").draw("sample", 0)
    with pytest.raises(InputError, match=r"broadcast.*exercise.py, line 18.*return False"):
        mark(variant, {"cluster": [[0, 1]]})


def test_a_draw_is_issued_only_if_the_model_passes_the_check(tmp_path):
    with pytest.raises(InputError, match="does not pass check"):
        write(tmp_path, CLUSTERING.replace("x > 0", "x > 4"), solution_jinja="def cluster(x): ...").draw("sample", 0)


def test_no_wrong_form_of_result_breaks_the_marking_of_tables(tmp_path):
    variant = write(tmp_path, PANDAS, PANDAS_WORDS, solution_jinja=PANDAS_SOLUTION).draw("sample", 0)
    (key,) = variant.parts[0].key
    odd = [None, 0, "x", {}, [], np.ones((2, 2)), TABLE, TABLE.T, *TABLES.values(), *LOSSY.values(), 2 * key[0], 1j]
    for value in odd:
        assert mark(variant, {"summary": [value]}).fraction == 0
        for place in range(3):
            answer = (*key[:place], value, *key[place + 1 :])
            assert mark(variant, {"summary": [answer]}).fraction == pytest.approx(2 / 3)


@pytest.mark.parametrize("table", [pd.DataFrame({"a": [0.5, 2], "b": [True, False]}), pd.Series([0.5, 2], ["x", "y"])])
def test_a_table_still_passes_where_an_array_is_asked(table):
    key = np.asarray(table, dtype=float)
    sent, numeric, code = WAYS["sandbox"](table), Numeric(decimals=2), Code(lambda g, rng: [()])
    assert numeric.credit(numeric.accept(sent, key, "en"), key) == 1
    assert code.credit(code.accept([sent], ((key,),), "en"), ((key,),)) == 1
