"""The user's project: its identity, its targets and its .evals/ folder."""
