"""The simulated board: real MicroPython and littlefs, with a model of the panel's controller."""

from spadille_host.sim.board_model import PowerLost
from spadille_host.sim.simulator import Simulator

__all__ = ["PowerLost", "Simulator"]
