"""Correlations, intervals, counts and verdicts, from tables of runs."""
