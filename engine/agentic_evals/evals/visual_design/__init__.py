"""Evals of the visual-design agent."""
