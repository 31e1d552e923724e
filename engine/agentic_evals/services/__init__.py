"""The doors through which every front end reaches the engine."""
