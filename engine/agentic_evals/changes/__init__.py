"""Reviewing only what has changed, and comparing it with an earlier commit."""
