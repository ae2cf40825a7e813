"""Each exercise is also solved here without the reference: in plain Python, with autograd or with SymPy."""

import itertools
import math
from statistics import geometric_mean, mean

import autograd
import autograd.numpy as anp
import numpy as np
import pytest
import sympy

from assignments._bank import Bank
from assignments._marking import mark

BANK = Bank()
LAYOUTS = {
    "aligned": ("tagging", "sleep"),
    "to-vector": ("review", "speaker"),
    "from-vector": ("caption", "melody"),
    "encoder-decoder": ("translation", "summary"),
}


def times(W, v):
    return [sum(a * b for a, b in zip(row, v, strict=True)) for row in W]


def unrolled(w, inputs, h=0):
    return list(itertools.accumulate(inputs, lambda h, x: w * h + x, initial=h))[1:]


def first(condition):
    return next(filter(condition, itertools.count(1)))


def layers(*sizes):
    """The weights and biases of dense layers, each given as (inputs, outputs)."""
    return sum((inputs + 1) * outputs for inputs, outputs in sizes)


def elman(g):
    return layers((g.d_x + g.d_h, g.d_h), (g.d_h, g.d_y))


def parameter_formula(g):
    d_x, d_h, d_y = sympy.symbols("d_x d_h d_y")
    reads = [d_x] + [d_h] * (g.layers - 1)
    cells = sum(d_h * (size + d_h + g.hidden_biases + int(g.learns_h0)) for size in reads)
    return [str(cells + g.heads * d_y * (d_h + int(g.output_bias)))]


def versus_window(g):
    def feedforward(T):
        return layers((T * g.d_x, g.d_h), (g.d_h, g.d_y))

    return feedforward(g.T), first(lambda T: feedforward(T) > elman(g))


def arrangements(g):
    layout = next(name for name, tasks in LAYOUTS.items() if g.task in tasks)
    outputs, updates = zip((g.n, g.n), (1, g.n), (g.m, g.m), (g.m, g.n + g.m), strict=True)
    place = list(LAYOUTS).index(layout)
    return layout, g.B * outputs[place], g.B * updates[place]


def step(g, kept):
    z = kept([a + b + c for a, b, c in zip(times(g.W_xh, g.x), times(g.W_hh, g.h), g.b_h, strict=True)], 0)
    h = kept([math.tanh(entry) for entry in z], 1)
    return z, h, times(g.W_hy, h)[0] + g.b_y


def binary_output(g, kept):
    p = kept([1 / (1 + math.exp(-o)) for o in g.o], 0)
    return p, -math.log(math.prod(q if y else 1 - q for q, y in zip(p, g.y, strict=True)))


def masked_loss(g, kept):
    losses = [(g.O[b][t] - g.Y[b][t]) ** 2 / 2 for b, length in enumerate(g.lengths) for t in range(length)]
    total = kept(sum(losses), 0)
    return total, total / len(losses)


def shuffling(g):
    A, B = (g.a, g.y_a), (g.b, g.y_b)
    batches = [A, B], [B, A], [(x[::-1], y) for x, y in (A, B)]
    return [sum((unrolled(g.w, x)[-1] - y) ** 2 for x, y in batch) for batch in batches]


def vanishing(g):
    return [autograd.grad(lambda h, lam: unrolled(lam, [1] * g.T, h)[-1])(0.0, lam) for lam in (g.small, g.large)]


def bptt_by_hand(g):
    def E(w, x):
        return sum((h - y) ** 2 for h, y in zip(unrolled(w, x, g.h0), g.y, strict=True)) / 2

    dw, dx = autograd.grad(E, (0, 1))(float(g.w), np.array(g.x))
    return unrolled(g.w, g.x, g.h0), dx, dw


def bptt_formula(g):
    w, y = sympy.symbols("w y")
    h = unrolled(w, g.x, g.h0)[-1]
    return str(h), str(sympy.diff((h - y) ** 2 / 2, w))


def jacobian(g, kept):
    J = kept(autograd.jacobian(lambda h: anp.tanh(np.arctanh(g.h) + anp.dot(np.array(g.W), h)))(np.zeros(2)), 0)
    return J, times(zip(*J, strict=True), g.gradient)


def spectral_radius(g):
    (a, b), (c, d) = g.W
    radius = (abs(a + d) + math.sqrt((a - d) ** 2 + 4 * b * c)) / 2
    return radius, "explodes" if abs(np.linalg.matrix_power(g.W, 500)).max() > 1 else "vanishes"


def truncation_reach(g):
    def last_state(x, b):
        h = 0.0
        for t in range(g.t):
            h = g.w * (h if t % g.K else autograd.tracer.getval(h)) + x[t] + b
        return h

    dx, db = autograd.grad(last_state, (0, 1))(np.ones(g.t), 1.0)
    return first(lambda s: dx[s - 1]), db


def clipping(g):
    norm = math.hypot(*g.gradient)
    assert g.tight < norm < g.loose
    return norm, [entry * g.tight / norm for entry in g.gradient], g.gradient


def concatenated(g):
    def cell(row):
        return np.add(times(g.W_xh, row[:3]), times(g.W_hh, row[3:]))

    return [cell(unit) for unit in np.eye(5)], cell([*np.eye(3)[g.token], *g.h])


def shifted_labels(g):
    tokens = [g.vocabulary.index(letter) for letter in g.text]
    return list(zip(*list(itertools.pairwise(tokens))[(g.window - 1) * g.K :][: g.K], strict=True))


def cross_entropy(g, kept):
    def softmax(o):
        return anp.exp(o) / anp.sum(anp.exp(o))

    p = kept(softmax(np.array(g.o)), 0)
    return p, -math.log(p[g.label]), autograd.grad(lambda o: -anp.log(softmax(o)[g.label]))(np.array(g.o))


def perplexity(g, kept):
    entropy = kept(mean(math.log(1 / row[label]) for row, label in zip(g.P, g.labels, strict=True)), 0)
    return entropy, math.exp(entropy)


def unigram(g):
    smoothed = g.training + "abcd"
    return [geometric_mean(len(smoothed) / smoothed.count(letter) for letter in g.held_out)]


def truncated_network(g):
    window = next(steps for start in range(1, g.T + 1, g.K) if g.t in (steps := range(start, start + g.K)))
    return g.t, sum(step <= g.t for step in window)


def loss_curves(g):
    loss, epoch = min((loss, epoch) for epoch, loss in enumerate(g.held_out, 1))
    return epoch, math.exp(loss)


IN_STAGES = {
    "rnn-step": step,
    "rnn-binary-output": binary_output,
    "rnn-masked-loss": masked_loss,
    "rnn-jacobian": jacobian,
    "lm-cross-entropy": cross_entropy,
    "lm-perplexity": perplexity,
}
BY_HAND = {
    **{exercise: lambda g, solve=solve: solve(g, lambda value, _: value) for exercise, solve in IN_STAGES.items()},
    "rnn-shapes": lambda g: ((g.d_h, g.d_x), (g.d_h, g.d_h), (g.d_y, g.d_h), (g.B, g.T, g.d_y)),
    "rnn-parameter-count": lambda g: [elman(g)],
    "rnn-parameter-formula": parameter_formula,
    "rnn-versus-window": versus_window,
    "rnn-arrangements": arrangements,
    "rnn-shuffling": shuffling,
    "vanishing-gradient": vanishing,
    "gradient-horizon": lambda g: (first(lambda T: g.small**T <= g.floor), first(lambda T: g.large**T >= g.ceiling)),
    "bptt-by-hand": bptt_by_hand,
    "bptt-formula": bptt_formula,
    "spectral-radius": spectral_radius,
    "truncation-reach": truncation_reach,
    "gradient-clipping": clipping,
    "lm-concatenated": concatenated,
    "lm-shifted-labels": shifted_labels,
    "lm-perplexity-limits": lambda g: (1, g.V, 10 ** (g.digits / g.n), "infinite"),
    "lm-unigram-baseline": unigram,
    "reading-a-truncation": truncated_network,
    "reading-gradient-norms": lambda g: [math.exp(math.log(10.0**g.power) / g.T)],
    "reading-loss-curves": loss_curves,
}


def marked(variant, answers):
    """A choice is given by its option's name."""
    pairs = zip(variant.parts, answers, strict=True)
    return mark(variant, {part.name: part.typed(answer, "en") if part.options else answer for part, answer in pairs})


def verdicts(variant, answers):
    return [part.verdict for part in marked(variant, answers).parts]


def test_no_exercise_lacks_an_oracle():
    worked = [entry for entry in BANK if entry.kind in ("numeric", "symbolic") and not entry.topic.startswith("som")]
    assert {entry.id for entry in worked} == set(BY_HAND)


@pytest.mark.parametrize("exercise", BY_HAND)
def test_working_by_hand_earns_every_point(exercise):
    seeds = range(4 if BANK[exercise].kind == "symbolic" else 12)
    for variant in [BANK.textbook(exercise), *(BANK.draw(exercise, seed) for seed in seeds)]:
        assert set(verdicts(variant, BY_HAND[exercise](variant.given))) == {"right"}, variant.given


@pytest.mark.parametrize("exercise", IN_STAGES)
def test_carrying_on_from_a_rounded_answer_costs_nothing(exercise):
    for variant in (BANK.draw(exercise, seed) for seed in range(20)):

        def rounded(value, place, parts=variant.parts):
            return np.round(value, parts[place].kind.decimals or 0).tolist()

        answers = IN_STAGES[exercise](variant.given, rounded)
        assert marked(variant, [rounded(value, place) for place, value in enumerate(answers)]).fraction == 1


@pytest.mark.parametrize(
    ("exercise", "typed"),
    [
        ("rnn-parameter-count", ["1541"]),
        ("rnn-parameter-formula", ["d_h*d_x + d_h^2 + d_h + d_y*d_h + d_y"]),
        ("vanishing-gradient", ["2.66e-5", "13781"]),
        ("gradient-horizon", ["44", "49"]),
        ("bptt-by-hand", ["1 3 4", "7 4 1", "14"]),
        ("gradient-clipping", ["10", "0.2 -1.4 1 0.6 -0.8", "1 -7 5 3 -4"]),
        ("truncation-reach", ["11", "2.71"]),
    ],
)
def test_the_textbook_variants_have_the_figures_worked_on_paper(exercise, typed):
    assert set(verdicts(BANK.textbook(exercise), typed)) == {"right"}


def test_a_wrong_state_carried_back_through_time_costs_only_its_own_points():
    answers = [(-1, -1, -4), (-35, -16, -7), -35 + 16 + 7]  # from h_0 = 0 instead of 1
    result = marked(BANK.textbook("bptt-by-hand"), answers)
    assert [part.verdict for part in result.parts] == ["wrong", "follow-through", "follow-through"]
    assert result.mistakes == ("starts-at-zero",)


def test_copying_the_gradient_is_not_following_through_from_a_tiny_norm():
    variant = BANK.textbook("gradient-clipping")
    assert verdicts(variant, [1, variant.given.gradient, variant.given.gradient]) == ["wrong", "wrong", "right"]
    assert verdicts(variant, [20, np.divide(variant.given.gradient, 10), None])[1] == "follow-through"
