"""A run: plan, fan out, remember, deliberate."""
