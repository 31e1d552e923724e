"""Evals of the ux-heuristics agent."""
