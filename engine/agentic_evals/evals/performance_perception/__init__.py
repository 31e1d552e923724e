"""Evals of the performance-perception agent."""
