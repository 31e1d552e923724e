"""Evals of the accessibility agent."""
