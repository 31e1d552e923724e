"""Evals of the information-architecture agent."""
