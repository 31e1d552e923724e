"""The evals: a folder for each agent and a file for each eval, found by scanning."""
