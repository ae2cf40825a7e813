"""What exercises on recurrent networks share: networks that vary from student to student, and common mistakes."""

from assignments._rnn.networks import Cell, Network, specification, supervised, weights
from assignments._rnn.scalar import gradients as scalar_gradients
from assignments._rnn.scalar import states as scalar_states
from assignments._rnn.slips import BACKWARD_SLIPS, flawed_gradients

__all__ = [
    "BACKWARD_SLIPS",
    "Cell",
    "Network",
    "flawed_gradients",
    "scalar_gradients",
    "scalar_states",
    "specification",
    "supervised",
    "weights",
]
