"""Collecting an MCP server's answers to some questions, and grading them against a key."""
