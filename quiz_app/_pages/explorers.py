"""Two pages to play with. Every number comes from `reference`; the charts are Vega-Lite."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import streamlit as st

from quiz_app._show import figures, heading
from quiz_app._visit import Visit
from reference import gradient_flow, som
from reference._shapes import Array

BLUE, ORANGE, GREY = "#1f5fa8", "#d1610d", "#9aa3b0"
UNITS, EXAMPLES, STEPS = 16, 200, 600
FINAL_ETA, FINAL_SIGMA = 0.02, 0.4

Spec = dict[str, Any]

# In the address, a setting outlives a reload. In the session, it outlives a visit to another page.
REMEMBERED: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}


def gradients(visit: Visit) -> None:
    heading(visit.say("gradients-title"))
    st.markdown(visit.say("gradients-intro"))
    model = _choice(visit, "model", ("scalar", "matrix"))
    left, middle, right = st.columns(3)
    factor = left.slider(visit.say(f"{model}-factor"), 0.1, 2.0, 1.1, 0.05, key="factor", **REMEMBERED)
    T = middle.slider(visit.say("length"), 5, 100, 50, key="length", **REMEMBERED)
    theta = right.slider(visit.say("threshold"), 0.5, 20.0, 5.0, 0.5, key="threshold", **REMEMBERED)
    if model == "scalar":
        norms = gradient_flow.scalar_norms(factor, T)
    else:
        drive = left.slider(visit.say("drive"), 0.0, 2.0, 0.0, 0.1, key="drive", **REMEMBERED)
        rng = np.random.default_rng(0)
        W_hh = gradient_flow.recurrent_matrix(UNITS, factor, rng)
        norms = gradient_flow.jacobian_norms(W_hh, T, drive * rng.normal(size=(T, UNITS)))
    series = {visit.say("unclipped"): norms, visit.say("clipped"): np.minimum(norms, theta)}
    points = [{"T": t, "norm": float(n), "series": name} for name, ns in series.items() for t, n in enumerate(ns) if n]
    legend = {"title": None, "sort": list(series), "legend": {"orient": "bottom"}}
    encoding = {
        "x": {"field": "T", "type": "quantitative"},
        "y": {"field": "norm", "type": "quantitative", "title": visit.say("norm")}
        | {"scale": {"type": "log"}, "axis": {"format": "~g", "tickCount": 6}},
        "color": {"field": "series", "scale": {"range": [BLUE, ORANGE]}, **legend},
        "strokeDash": {"field": "series", "scale": {"range": [[1, 0], [8, 8]]}, **legend},
    }
    _chart([_layer(points, {"type": "line", "strokeWidth": 3}, encoding)])
    figures({f"{name} (T = {T})": visit.number(ns[-1], ".3g") for name, ns in series.items()})
    st.markdown(visit.say("gradients-try"))


@dataclass(frozen=True)
class Training:
    X: Array  # in the order presented, again and again
    R: Array
    etas: Array
    sigmas: Array
    history: list[Array]  # the prototypes before the first step and after each


@lru_cache(maxsize=8)
def _train(shape: str, rows: int, cols: int, eta: float, sigma: float) -> Training:
    rng = np.random.default_rng(0)
    X, R = _examples(shape, rng), som.grid_positions(rows, cols)
    etas, sigmas = som.schedule(eta, FINAL_ETA, STEPS), som.schedule(sigma, min(sigma, FINAL_SIGMA), STEPS)
    history = [som.random_prototypes(X, len(R), rng)]
    for t in range(STEPS):
        history.append(som.step(X[t % EXAMPLES], history[-1], R, etas[t], sigmas[t])[1])
    return Training(X, R, etas, sigmas, history)


def _examples(shape: str, rng: np.random.Generator) -> Array:
    if shape == "square":
        return rng.uniform(0.05, 0.95, (EXAMPLES, 2))
    if shape == "ring":
        angle = rng.uniform(0, 2 * np.pi, EXAMPLES)
        radius = rng.uniform(0.32, 0.45, EXAMPLES)
        return np.column_stack([0.5 + radius * np.cos(angle), 0.5 + radius * np.sin(angle)])
    centres = np.array([(0.22, 0.25), (0.78, 0.3), (0.5, 0.78)])
    return np.asarray(rng.normal(rng.choice(centres, EXAMPLES), 0.065)).clip(0, 1)


def map_training(visit: Visit) -> None:
    heading(visit.say("som-title"))
    st.markdown(visit.say("som-intro"))
    with st.expander(visit.say("som-settings"), key="som-settings"):
        shape = _choice(visit, "data", ("clusters", "ring", "square"))
        left, right = st.columns(2)
        rows = left.slider(visit.say("rows"), 1, 10, 6, key="rows", **REMEMBERED)
        cols = right.slider(visit.say("columns"), 2, 10, 6, key="columns", **REMEMBERED)
        eta = left.slider(visit.say("first-eta"), 0.05, 1.0, 0.5, 0.05, key="eta", **REMEMBERED)
        sigma = right.slider(visit.say("first-sigma"), 0.1, 5.0, 3.0, 0.1, key="sigma", **REMEMBERED)
    with st.container(horizontal=True, gap="xsmall"):
        for by in (1, 10, 100):
            st.button(
                f"\\+{by}", f"advance-{by}", on_click=_advance, args=(by,), type="primary" if by == 1 else "secondary"
            )
        st.button(visit.say("restart"), "restart", on_click=_advance, args=(-STEPS,))
    t = st.slider(visit.say("step"), 0, STEPS, key="step", **REMEMBERED)

    run = _train(shape, rows, cols, eta, sigma)
    W, last = run.history[t], max(t - 1, 0)
    left, right = st.columns(2)
    with left:
        st.caption(visit.say("som-grid"))
        _chart(_grid(run, t))
    with right:
        st.caption(visit.say("som-u-matrix"))
        _chart([_u_matrix(W, run.R)])
    values = {
        visit.say("quantization-error"): som.quantization_error(run.X, W),
        visit.say("topographic-error"): som.topographic_error(run.X, W, run.R),
        "η": run.etas[last],
        "σ": run.sigmas[last],
    }
    figures({name: visit.number(value, ".3f") for name, value in values.items()})
    st.markdown(visit.say("som-try"))


def _advance(by: int) -> None:
    st.session_state["step"] = min(max(st.session_state.get("step", 0) + by, 0), STEPS)


def _grid(run: Training, t: int) -> list[Spec]:
    W = run.history[t]
    axis = {"type": "quantitative", "scale": {"domain": [0, 1]}, "axis": {"title": None, "grid": False, "tickCount": 2}}
    at = {"x": {"field": "x", **axis}, "y": {"field": "y", **axis}}

    def dots(points: Array, **mark: object) -> Spec:
        return _layer([{"x": x, "y": y} for x, y in points.round(4).tolist()], {"type": "point", **mark}, at)

    ends = np.argwhere(np.triu(som.adjacent(run.R, neighbours=4)))
    edges = [dict(zip(("x", "y", "x2", "y2"), W[pair].round(4).ravel().tolist(), strict=True)) for pair in ends]
    layers = [
        dots(run.X, color=GREY, filled=True, size=16),
        _layer(edges, {"type": "rule", "color": BLUE}, at | {"x2": {"field": "x2"}, "y2": {"field": "y2"}}),
        dots(W, color=BLUE, filled=True, size=36, opacity=1),
    ]
    if t:
        x = run.X[(t - 1) % EXAMPLES]
        winner = W[som.best_matching_unit(x, run.history[t - 1])]
        layers += [dots(x[None], color=ORANGE, filled=True, shape="cross", size=150, opacity=1)]
        layers += [dots(winner[None], color=ORANGE, size=170, opacity=1)]
    return layers


def _u_matrix(W: Array, R: Array) -> Spec:
    cells = [{"row": int(r), "col": int(c), "U": float(u)} for (r, c), u in zip(R, som.u_matrix(W, R), strict=True)]
    # In steps: Vega refers to a smooth bar by the page's address, and so loses it whenever the address changes.
    shades = {"type": "quantize", "scheme": {"name": "blues", "count": 9}, "zero": False}
    encoding = {
        "x": {"field": "col", "type": "ordinal", "title": None, "axis": {"labelAngle": 0}},
        "y": {"field": "row", "type": "ordinal", "title": None},
        "color": {"field": "U", "type": "quantitative", "scale": shades, "title": None, "legend": {"format": ".3f"}},
    }
    return _layer(cells, {"type": "rect"}, encoding)


def _layer(values: list[Spec], mark: Spec, encoding: Spec) -> Spec:
    return {"data": {"values": values}, "mark": mark, "encoding": encoding}


def _chart(layers: list[Spec]) -> None:
    st.vega_lite_chart(spec={"layer": layers}, width="stretch", height=340)


def _choice(visit: Visit, name: str, options: tuple[str, ...]) -> str:
    """Remembered by hand, since a change of language changes the labels and needs new buttons."""
    wishes = (st.session_state.get(name), st.query_params.get(name), options[0])
    index = next(options.index(wish) for wish in wishes if wish in options)
    label = visit.say(name)
    chosen = st.radio(
        label, options, index, lambda o: visit.say(f"{name}-{o}"), f"{name}-{visit.lang}", horizontal=True
    )
    st.session_state[name] = chosen
    if chosen != st.query_params.get(name, options[0]):
        st.query_params[name] = chosen
    return chosen
