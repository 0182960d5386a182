"""Evolved collectives: simulate them, measure them, and test what has been claimed of them."""

__version__ = "0.1.0"
