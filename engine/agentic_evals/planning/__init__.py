"""From options to a plan: which pages, at which viewports, with which evals."""
