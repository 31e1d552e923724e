"""What several evals use."""
