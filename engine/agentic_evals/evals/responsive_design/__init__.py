"""Evals of the responsive-design agent."""
