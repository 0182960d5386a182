"""Descriptors of positions, headings and controllers, computed from plain arrays."""
