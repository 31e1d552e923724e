"""From what the evals observed to ranked findings, compared with earlier runs."""
