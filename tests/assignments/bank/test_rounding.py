"""A student with a pocket calculator writes each intermediate value to three decimal places."""

import numpy as np
import pytest

from assignments._bank import Bank
from assignments._marking import mark

BANK = Bank()


def noted(value):
    return np.round(value, 3)


def unigram(g):
    p = noted([(g.training.count(letter) + 1) / (len(g.training) + 4) for letter in g.held_out])
    return {"baseline_perplexity": np.exp(noted(-noted(np.log(p)).mean())).round(2)}


def one_miss_by_powers(g):
    return {"perplexity_one_miss": 10 ** noted(g.digits / g.n)}


def one_miss_by_logarithms(g):
    return {"perplexity_one_miss": np.exp(noted(noted(np.log(10**g.digits)) / g.n))}


def perplexity(g):
    entropy = noted(-noted(np.log([row[label] for row, label in zip(g.P, g.labels, strict=True)])).mean())
    return {"mean_cross_entropy": entropy, "text_perplexity": np.exp(entropy).round(2)}


def softmax(g):
    powers = noted(np.exp(g.o))
    return {"next_probabilities": noted(powers / powers.sum())}


def sigmoid(g):
    return {"alarm_probabilities": noted(1 / (1 + noted(np.exp(np.negative(g.o)))))}


def clipping(g):
    return {"clipped_tight": (noted(g.tight / np.linalg.norm(g.gradient)) * np.array(g.gradient)).round(2)}


def horizon(g):
    steps = np.ceil(noted(np.log([g.floor, g.ceiling])) / noted(np.log([g.small, g.large])))
    return {"steps_to_vanish": steps[0], "steps_to_explode": steps[1]}


def influence(g):
    return {"influence": noted(np.exp(-noted((np.subtract(g.r_c, g.r_i) ** 2).sum() / (2 * g.sigma**2))))}


def schedule(g):
    steps = (g.T - 1) * noted(np.log(g.sigma_0)) / noted(np.log(noted(g.sigma_0 / g.sigma_f)))
    eta = g.eta_0 * noted(g.eta_f / g.eta_0) ** noted(g.t / (g.T - 1))
    return {"eta_t": eta, "first_narrow_step": np.ceil(steps)}


@pytest.mark.parametrize(
    ("exercise", "work"),
    [
        ("lm-unigram-baseline", unigram),
        ("lm-perplexity-limits", one_miss_by_powers),
        ("lm-perplexity-limits", one_miss_by_logarithms),
        ("lm-perplexity", perplexity),
        ("lm-cross-entropy", softmax),
        ("rnn-binary-output", sigmoid),
        ("gradient-clipping", clipping),
        ("gradient-horizon", horizon),
        ("som-neighbourhood", influence),
        ("som-schedule", schedule),
    ],
)
def test_it_costs_no_points(exercise, work):
    lost = []
    for seed in range(100):
        variant = BANK.draw(exercise, seed)
        answers = work(variant.given)
        if any(part.earned < part.points for part in mark(variant, answers).parts if part.name in answers):
            lost.append(seed)
    assert not lost, f"{len(lost)} variants"
