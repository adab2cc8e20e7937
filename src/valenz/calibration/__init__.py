"""Turns confidences into probabilities, and finds the links that a chosen precision allows."""

from valenz.calibration.calibration import Calibration, check_precision

__all__ = ["Calibration", "check_precision"]
