"""Curves that shape a measurement before it is weighted."""

import math


def diminishing(amount: float, scale: float) -> float:
    """About `amount` while it is small, and never more than `scale`."""
    return scale * (1 - math.exp(-amount / scale))


def ramp(value: float, start: float, end: float) -> float:
    """0 at `start`, 1 at `end` and level beyond both. It may run downhill."""
    return min(max((value - start) / (end - start), 0.0), 1.0)
