"""Probes, each of which produces one kind of evidence from an open tab."""
