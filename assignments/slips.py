"""The steps that many exercises are built on, each with the slips that students make in it."""

from assignments._slips.backward import BACKWARD_SLIPS, LOSS_SLIPS, flawed_backward, flawed_loss
from assignments._slips.forward import FORWARD_SLIPS, MASK_SLIPS, flawed_forward
from assignments._slips.som import SOM_SLIPS, flawed_epoch

__all__ = [
    "BACKWARD_SLIPS",
    "FORWARD_SLIPS",
    "LOSS_SLIPS",
    "MASK_SLIPS",
    "SOM_SLIPS",
    "flawed_backward",
    "flawed_epoch",
    "flawed_forward",
    "flawed_loss",
]
