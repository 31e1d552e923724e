"""Frozen data and events, with no input or output."""
