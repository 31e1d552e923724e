"""The only code that keeps state between runs."""
