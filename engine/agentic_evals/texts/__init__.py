"""Scoring a text against a rubric, and grading an MCP server's answers against a key."""
