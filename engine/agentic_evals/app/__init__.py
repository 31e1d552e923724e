"""Reaching the app: starting its dev server, and signing in."""
