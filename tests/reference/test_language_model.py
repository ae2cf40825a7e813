import math

import numpy as np
import pytest

from reference import bptt, rnn
from reference import language_model as lm

TRAINING = """The ferry left the harbour before the sun was up. On the deck a woman counted the crates of oranges, and
then she counted them again, because the first number had seemed too good. The captain said that the weather would hold
until the evening. Nobody believed him, but nobody had anywhere else to be. By noon the island was a thin line on the
water, and the children had stopped asking when they would arrive. An old man took out a board and some stones and
offered a game to anyone who could stand to lose. The cook lost first, then the engineer, then the woman with the
oranges, who paid him with two of them. When the rain came, it came all at once, and they carried the board inside
without moving a stone. The captain said that he had expected it all along. They reached the island in the dark, and the
whole village was standing on the shore with lanterns, waiting for the letters and the fruit."""
HELD_OUT = """In the morning the old man was still there, sitting on the harbour wall with the board on his knees.
The children of the village came to watch (Quietly!), and one of them asked whether she could hold the stones."""


def test_the_three_limits_of_perplexity():
    assert lm.perplexity([1, 1, 1]) == 1
    assert lm.perplexity([1 / 27] * 5) == pytest.approx(27)
    assert lm.perplexity([0.9, 0, 0.9]) == math.inf
    assert lm.perplexity([1 / 2, 1 / 8]) == pytest.approx(4)


@pytest.mark.parametrize("p", [[], [1.2], [-0.1], [math.nan]])
def test_perplexity_takes_only_probabilities(p):
    with pytest.raises(ValueError, match="probability"):
        lm.perplexity(p)


def test_labels_are_the_next_tokens():
    assert [a.tolist() for a in lm.shift([[4, 1, 3], [2, 0, 5]])] == [[[4, 1], [2, 0]], [[1, 3], [0, 5]]]


def test_the_concatenated_form_gives_the_same_state():
    rng = np.random.default_rng(0)
    params, x, h = rnn.initialise(3, 4, 2, rng), rng.normal(size=3), rng.normal(size=4)
    expected = rnn.forward(params, [[x]], [h])[1][0, 0]
    np.testing.assert_allclose(np.tanh(np.concatenate([x, h]) @ lm.concatenated(params)), expected)


def test_temperature_and_top_reshape_the_distribution():
    np.testing.assert_allclose(lm.next_probabilities(np.log([2, 1, 3]), temperature=0.5), np.array([4, 1, 9]) / 14)
    np.testing.assert_allclose(lm.next_probabilities(np.log([2, 1, 3]), top=2), [0.4, 0, 0.6])
    assert lm.next_probabilities([2, 1, 3], top=1).tolist() == [0, 0, 1]
    with pytest.raises(ValueError, match="positive"):
        lm.next_probabilities([1, 2], temperature=0)


@pytest.mark.parametrize(("options", "share"), [({}, 3 / 4), ({"temperature": 0.5}, 9 / 10)])
def test_characters_are_sampled_as_often_as_the_temperature_says(options, share):
    model = lm.Model("ab", rnn.Params([[0, 0, 0]], [[0]], [0], [[0], [0], [0]], np.log([9, 3, 1])))
    assert lm.sample(model, "?", 600, np.random.default_rng(0), **options).count("a") / 600 == pytest.approx(
        share, abs=0.04
    )


def test_the_unigram_baseline_by_hand():
    # Counts plus one: a 4, b 2, anything else 1.
    assert lm.unigram_perplexity("aaab", "bab?") == pytest.approx((4 / 7 * 2 / 7 * 1 / 7) ** (-1 / 3))


def test_evaluation_is_the_exponential_of_the_mean_loss_over_the_whole_text():
    rng = np.random.default_rng(0)
    model, tokens = lm.Model("abc", rnn.initialise(4, 5, 4, rng, scale=0.7)), rng.integers(4, size=600)
    one_hot = np.eye(4)[tokens][None]
    loss = rnn.loss(rnn.forward(model.params, one_hot[:, :-1])[0], one_hot[:, 1:], output="softmax")
    assert lm.evaluate(model, "".join("?abc"[t] for t in tokens)) == pytest.approx(math.exp(loss / 599))


def test_held_out_prose_is_predicted_better_than_by_the_unigram_model():
    model = lm.train(TRAINING, np.random.default_rng(0))
    assert lm.evaluate(model, HELD_OUT) < 0.8 * lm.unigram_perplexity(TRAINING, HELD_OUT)


def test_a_pattern_that_needs_memory_is_learnt_and_sampled():
    model = lm.train("山山水山山月" * 40, np.random.default_rng(0), d_h=12, window=8, updates=250)
    assert lm.sample(model, "水山", 10, np.random.default_rng(1), temperature=0.2) == "水山山月山山" * 2


@pytest.mark.parametrize("text", ["ab", "aaaa", "é\n😀\x00 x"])
def test_any_text_trains_and_samples_only_its_own_characters(text):
    model = lm.train(text, np.random.default_rng(0), updates=3)
    written = lm.sample(model, "?", 30, np.random.default_rng(0))
    assert len(written) == 31
    assert set(written[1:]) <= set(text)
    assert math.isfinite(lm.evaluate(model, "unseen"))


def test_one_update_moves_the_weights_by_eta_times_the_clipped_norm():
    after = lm.train(TRAINING, np.random.default_rng(0), d_h=8, updates=1, eta=2, theta=0.01).params
    before = rnn.initialise(len(after.b_y), 8, len(after.b_y), np.random.default_rng(0))
    moved = sum(((a - b) ** 2).sum() for a, b in zip(after, before, strict=True))
    assert math.sqrt(moved) == pytest.approx(0.02)


@pytest.mark.parametrize(("window", "spans"), [(3, [(0, 3), (3, 4), (0, 3)]), (1, [(0, 1), (1, 2), (2, 3)])])
def test_training_takes_mean_gradient_steps_over_streams_whose_state_crosses_windows(window, spans):
    text = "abcabbcac"  # two streams of four steps
    streams = np.eye(4)[[[1, 2, 3, 1, 2], [2, 2, 3, 1, 3]]]
    params, h = rnn.initialise(4, 3, 4, np.random.default_rng(0)), None
    for start, stop in spans:
        h = None if start == 0 else h
        X, Y = streams[:, start:stop], streams[:, start + 1 : stop + 1]
        grads, h = bptt.gradients(params, X, Y, h, output="softmax")[1], rnn.forward(params, X, h)[1][:, -1]
        params = rnn.Params(*(p - 0.3 * g / (2 * (stop - start)) for p, g in zip(params, grads, strict=True)))
    model = lm.train(text, np.random.default_rng(0), d_h=3, window=window, batch=2, updates=3, eta=0.3, theta=99)
    for ours, expected in zip(model.params, params, strict=True):
        np.testing.assert_allclose(ours, expected)
