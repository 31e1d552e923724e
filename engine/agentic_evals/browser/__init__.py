"""The only code that drives a browser."""
