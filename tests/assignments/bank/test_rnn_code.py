"""Each function is also written here another way: one example at a time, and differentiated by autograd."""

import itertools
import math
from functools import cache
from statistics import mean

import autograd
import autograd.numpy as anp
import numpy as np
import pytest

from assignments._bank import Bank
from assignments._kinds.code import fresh_copies
from assignments._marking import mark

BANK = Bank()
PHI = {
    "tanh": anp.tanh,
    "sigmoid": lambda z: (1 + anp.tanh(z / 2)) / 2,
    "softsign": lambda z: z / (1 + anp.abs(z)),
    "arctan": anp.arctan,
}
PSI = {"identity": lambda o: o, "sigmoid": PHI["sigmoid"], "softmax": lambda o: anp.exp(o) / anp.sum(anp.exp(o))}
LOSS = {
    "identity": lambda p, y: anp.sum((p - y) ** 2) / 2,
    "sigmoid": lambda p, y: -anp.sum(anp.log(anp.where(y == 1, p, 1 - p))),
    "softmax": lambda p, y: -anp.dot(y, anp.log(p)),
}


def read(activation, output, xs, h, weights, window=None):
    """The predictions and the states of one example."""
    W_xh, W_hh, b_h, W_hy, b_y = weights
    h, states = h + np.zeros(len(b_h)), []
    for t, x in enumerate(xs):
        h = autograd.tracer.getval(h) if window and t % window == 0 else h
        h = PHI[activation](anp.dot(W_xh, x) + anp.dot(W_hh, h) + b_h)
        states.append(h)
    return [PSI[output](anp.dot(W_hy, h) + b_y) for h in states], states


def total_loss(activation, output, X, Y, starts, weights, window=None):
    runs = (read(activation, output, xs, h, weights, window)[0] for xs, h in zip(X, starts, strict=True))
    return sum(LOSS[output](*pair) for ps, ys in zip(runs, Y, strict=True) for pair in zip(ps, ys, strict=True))


def rnn_forward(g, X, mask, *weights):
    runs = [read(g.activation, g.output, xs[real == 1], g.start, weights) for xs, real in zip(X, mask, strict=True)]
    return [[run[k] + run[k][-1:] * (X.shape[1] - len(run[k])) for run in runs] for k in (0, 1)]


def read_sequences(g, X, lengths, *weights):
    return [read(g.activation, g.output, xs[:n], g.start, weights)[0][-1] for xs, n in zip(X, lengths, strict=True)]


def bptt_loss(g, X, Y):
    n = math.prod({"B": X.shape[0], "T": X.shape[1]}.get(factor, 1) for factor in g.divisor.split(" * "))
    return lambda weights: total_loss(g.activation, g.output, X, Y, [g.start] * len(X), weights) / n


def bptt(g, X, Y, *weights):
    E, gradients = autograd.value_and_grad(bptt_loss(g, X, Y))(weights)
    return E, *gradients


def truncated_bptt(g, X, Y, *weights):
    return autograd.grad(lambda w: total_loss(g.activation, g.output, X, Y, [g.start] * len(X), w, g.K))(weights)[:3]


def window_gradients(g, tokens, h0, *weights):
    V = len(weights[-1])
    X = [[np.arange(V) == token for token in row[:-1]] for row in tokens]
    Y = [[np.where(np.arange(V) == token, 1 - g.smoothing, 0) + g.smoothing / V for token in r[1:]] for r in tokens]
    n = tokens[:, 1:].size
    E, gradients = autograd.value_and_grad(lambda w: total_loss(g.activation, "softmax", X, Y, h0, w) / n)(weights)
    return E, *gradients, [read(g.activation, "softmax", xs, h, weights)[1][-1] for xs, h in zip(X, h0, strict=True)]


def clip_gradients(g, *arrays):
    norm = math.hypot(*(entry for array in arrays for entry in array.flat))
    return [(array * g.theta / norm if norm > g.theta else array).tolist() for array in arrays]


def sampling_probabilities(g, o):
    odds = [math.exp(score) ** (1 / g.temperature) if sum(o > score) < g.k else 0 for score in o]
    return [each / sum(odds) for each in odds]


OTHER_WAY = {
    "rnn-forward": rnn_forward,
    "rnn-last-state": read_sequences,
    "bptt": bptt,
    "truncated-bptt": truncated_bptt,
    "lm-window-gradients": window_gradients,
    "lm-clipping": clip_gradients,
    "lm-sampling": sampling_probabilities,
}


@cache
def variants(exercise):
    return [BANK.draw(exercise, seed) for seed in range(20)]


def marked(variant, function):
    (part,) = variant.parts
    return mark(variant, {part.name: [function(*fresh_copies(case)) for case in part.cases]})


def defined(variant, source=None):
    namespace = {"np": np}
    exec(source or variant.solution_code, namespace)
    return namespace[variant.parts[0].name]


def test_no_exercise_lacks_an_oracle():
    coded = {entry.id for entry in BANK if entry.kind == "code" and not entry.topic.startswith("som")}
    assert coded == {*OTHER_WAY, "rnn-stream"}


@pytest.mark.parametrize(
    ("old", "new", "mistakes"),
    [
        ("", "", ()),
        ("def reset(self):", "def reset(self):\n        if hasattr(self, 'h'): return", ("reset-does-nothing",)),
    ],
)
def test_a_class_is_judged_by_its_calls(old, new, mistakes):
    for variant in (BANK.draw("rnn-stream", seed) for seed in range(5)):
        (part,) = variant.parts
        written = defined(variant, variant.solution_code.replace(old, new))
        result = mark(variant, {part.name: part.kind.fetch(part, written, lambda value: value)})
        assert (result.fraction == 1, result.mistakes) == (not mistakes, mistakes)


@pytest.mark.parametrize("exercise", OTHER_WAY)
def test_another_correct_method_earns_every_point(exercise):
    kinds = {(getattr(v.given, "activation", ""), getattr(v.given, "output", "")): v for v in variants(exercise)}
    for variant in [BANK.textbook(exercise), variants(exercise)[0], *kinds.values()]:
        assert marked(variant, lambda *case, g=variant.given: OTHER_WAY[exercise](g, *case)).fraction == 1


@pytest.mark.parametrize("exercise", OTHER_WAY)
def test_float32_earns_every_point(exercise):
    for variant in variants(exercise):
        source = variant.solution_code
        for maker in ("zeros", "full", "eye"):
            source = source.replace(f"np.{maker}(", f"(lambda *size: np.{maker}(*size, dtype='float32'))(")
        solution = defined(variant, source)

        def single(*case, solution=solution):
            return solution(*(a.astype(np.float32) if a.dtype.kind == "f" else a for a in case))

        assert marked(variant, single).fraction == 1


def test_bptt_by_central_differences_earns_every_point():
    variant = variants("bptt")[0]

    def nudging(X, Y, *weights):
        E, gradients = bptt_loss(variant.given, X, Y), [np.zeros(w.shape) for w in weights]
        for w, gradient in zip(weights, gradients, strict=True):
            for index in np.ndindex(w.shape):
                for nudge, sign in ((1e-4, 1), (-2e-4, -1), (1e-4, 0)):
                    w[index] += nudge
                    gradient[index] += sign and sign * E(weights) / 2e-4
        return E(weights), *gradients

    assert marked(variant, nudging).fraction == 1


@pytest.mark.parametrize("exercise", OTHER_WAY)
@pytest.mark.slow
def test_a_classmates_function_usually_fails(exercise):
    pairs = itertools.combinations(variants(exercise)[:12], 2)
    fractions = [marked(own, defined(classmate)).fraction for own, classmate in pairs]
    assert mean(fraction == 1 for fraction in fractions) < 0.05
    assert mean(fractions) < 0.25


@pytest.mark.parametrize(
    ("exercise", "right", "wrong", "mistake"),
    [
        ("rnn-forward", "h @ W_hh.T", "h @ W_hh", "transposes-recurrent-matrix"),
        ("rnn-forward", " + b_h\n", "\n", "forgets-bias"),
        ("rnn-forward", "mask[:, t, None] == 1", "True", "ignores-mask"),
        ("bptt", " += d", " = d", "overwrites-gradient"),
        ("bptt", "dz @ W_hh", "dz @ W_hh.T", "transposes-backward"),
        ("bptt", "dz.T @ hs[t]", "dz.T @ hs[t + 1]", "pairs-wrong-state"),
        ("truncated-bptt", "if t % ", "if (t + 1) % ", "cuts-one-step-off"),
        ("lm-window-gradients", "tokens[:, 1:]", "tokens[:, :-1]", "labels-not-shifted"),
        ("lm-clipping", "np.sqrt", "", "forgets-the-root"),
        ("lm-sampling", ") / 0.", ") * 0.", "multiplies-by-temperature"),
    ],
)
def test_a_slip_typed_into_the_solution_is_named(exercise, right, wrong, mistake):
    for variant in variants(exercise)[:5]:
        result = marked(variant, defined(variant, variant.solution_code.replace(right, wrong)))
        assert result.fraction < 1 and result.mistakes == (mistake,)
