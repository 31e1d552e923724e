"""Running a plan: open each page, run the evals on it, and collect the results."""
