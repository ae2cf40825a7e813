"""A character-level language model: an Elman network that reads one character and predicts the next.

Token 0 stands for every character that the training text lacks, so any held-out text can be scored.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reference import bptt, rnn
from reference._functions import log_softmax, softmax
from reference._shapes import Array, shaped
from reference.rnn import Params

__all__ = [
    "Model",
    "concatenated",
    "evaluate",
    "next_probabilities",
    "perplexity",
    "sample",
    "shift",
    "train",
    "unigram_perplexity",
]

Tokens = NDArray[np.int64]
_BLOCK = 256  # steps scored at a time, so that memory does not grow with the text
_CHECK_EVERY = 25  # updates
_MOST_SET_ASIDE = 1000  # characters


@dataclass(frozen=True)
class Model:
    alphabet: str  # token i + 1 is alphabet[i]
    params: Params


def concatenated(params: Params) -> Array:
    """The W (d_x + d_h, d_h) for which the row [x, h] W equals W_xh x + W_hh h."""
    return np.vstack([params.W_xh.T, params.W_hh.T])


def shift(tokens: ArrayLike) -> tuple[Tokens, Tokens]:
    """Inputs and labels along the last axis: the label of each token is the token after it."""
    tokens = np.asarray(tokens, dtype=np.int64)
    return tokens[..., :-1].copy(), tokens[..., 1:].copy()


def perplexity(p: ArrayLike) -> float:
    """exp(mean cross-entropy), from the probability that each true token was given. Infinite if one of them is 0."""
    p = shaped("p", p, "n")
    if not p.size or not ((p >= 0) & (p <= 1)).all():
        raise ValueError("p must hold at least one probability, and each must lie between 0 and 1")
    return float(np.exp(-np.log(p).mean())) if p.all() else float("inf")


def train(
    text: str,
    rng: np.random.Generator,
    *,
    d_h: int = 48,
    window: int = 16,
    batch: int = 8,
    updates: int = 1000,
    eta: float = 0.5,
    theta: float = 1.0,
) -> Model:
    """Gradient descent on the mean cross-entropy, with truncated BPTT and the gradient's norm clipped to θ.

    The text's last tenth is set aside, and the weights that predict it best are returned: a short text would
    otherwise be learnt by heart, and new text predicted worse than by counting letters.
    """
    if len(text) < 2 or min(d_h, window, batch, updates) < 1:
        raise ValueError("training needs at least two characters, and d_h, window, batch and updates of at least 1")
    alphabet = "".join(sorted(set(text)))
    V, split = len(alphabet) + 1, len(text) - min(len(text) // 10, _MOST_SET_ASIDE)
    validation = text[split - 1 :] if split < len(text) else text

    descent = _descend(rnn.initialise(V, d_h, V, rng), _encode(text[:split], alphabet), window, batch, eta, theta)
    checkpoints = (
        Model(alphabet, params)
        for done, params in enumerate(islice(descent, updates), start=1)
        if done % _CHECK_EVERY == 0 or done == updates
    )
    return min(checkpoints, key=lambda model: evaluate(model, validation))


def _descend(params: Params, tokens: Tokens, window: int, batch: int, eta: float, theta: float) -> Iterator[Params]:
    """The weights after each update. The tokens are cut into `batch` streams, read side by side, a window at a time."""
    V, B = len(params.b_y), min(batch, len(tokens) - 1)
    length = (len(tokens) - 1) // B
    inputs, labels = (part[: B * length].reshape(B, length) for part in shift(tokens))
    while True:
        h = None  # the state crosses from one window to the next, and restarts with the text
        for start in range(0, length, window):
            X, Y = (_one_hot(part[:, start : start + window], V) for part in (inputs, labels))
            _, summed = bptt.gradients(params, X, Y, h, output="softmax")
            h = rnn.forward(params, X, h)[1][:, -1]
            grads = bptt.clip(Params(*(g / (B * X.shape[1]) for g in summed)), theta)
            params = Params(*(p - eta * g for p, g in zip(params, grads, strict=True)))
            yield params


def evaluate(model: Model, text: str) -> float:
    """The model's perplexity on every character of the text but the first, which has nothing before it."""
    inputs, labels = shift(_encode(text, model.alphabet))
    p: list[float] = []
    h = None
    for start in range(0, len(inputs), _BLOCK):
        log_p, h = _read(model, inputs[start : start + _BLOCK], h)
        p.extend(np.exp(log_p[np.arange(len(log_p)), labels[start : start + _BLOCK]]))
    return perplexity(p)


def unigram_perplexity(training_text: str, text: str) -> float:
    """The baseline for `evaluate`, on the same characters: frequencies alone, with one added to each count."""
    alphabet = "".join(sorted(set(training_text)))
    counts = np.bincount(_encode(training_text, alphabet), minlength=len(alphabet) + 1) + 1
    return perplexity(counts[_encode(text[1:], alphabet)] / counts.sum())


def next_probabilities(o: ArrayLike, temperature: float = 1.0, top: int | None = None) -> Array:
    """softmax(o / temperature), over the `top` highest scores only if that is given."""
    o = shaped("o", o, "V")
    if not temperature > 0 or (top is not None and top < 1):
        raise ValueError(f"temperature and top must be positive, but are {temperature} and {top}")
    lowest = np.sort(o)[::-1][:top][-1]
    return softmax(np.where(o >= lowest, o / temperature, -np.inf))


def sample(model: Model, prefix: str, length: int, rng: np.random.Generator, *, temperature: float = 1.0) -> str:
    """The prefix and `length` more characters, each drawn from softmax(o / temperature) and then fed back in."""
    if not prefix:
        raise ValueError("sampling needs a prefix of at least one character")
    tokens, h, written = _encode(prefix, model.alphabet), None, [prefix]
    for _ in range(length):
        log_p, h = _read(model, tokens, h)
        choice = rng.choice(len(model.alphabet), p=next_probabilities(log_p[-1, 1:], temperature))  # never token 0
        written.append(model.alphabet[choice])
        tokens = np.array([choice + 1])
    return "".join(written)


def _read(model: Model, tokens: Tokens, h: Array | None) -> tuple[Array, Array]:
    """Log-probabilities (T, V) of what follows each token, and the state after the last."""
    O, H = rnn.forward(model.params, _one_hot(tokens[None], len(model.alphabet) + 1), h)
    return log_softmax(O[0]), H[:, -1]


def _encode(text: str, alphabet: str) -> Tokens:
    token = {character: i for i, character in enumerate(alphabet, start=1)}
    return np.array([token.get(character, 0) for character in text], dtype=np.int64)


def _one_hot(tokens: Tokens, V: int) -> Array:
    return np.equal(tokens[..., None], np.arange(V)).astype(np.float64)
