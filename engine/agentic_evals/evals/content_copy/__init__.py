"""Evals of the content-copy agent."""
