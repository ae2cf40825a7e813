"""What exercises on recurrent networks share: networks that vary from student to student."""

from assignments._rnn.networks import Cell, Network, batch_and_steps, specification, supervised, weights
from assignments._rnn.scalar import gradients as scalar_gradients
from assignments._rnn.scalar import states as scalar_states

__all__ = [
    "Cell",
    "Network",
    "batch_and_steps",
    "scalar_gradients",
    "scalar_states",
    "specification",
    "supervised",
    "weights",
]
