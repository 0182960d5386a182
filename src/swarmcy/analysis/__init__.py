"""Descriptors and regimes put together, for a simulated run or a recording."""
