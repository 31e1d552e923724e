"""Collecting an MCP server's answers, and grading them against a key."""

from agentic_evals.texts.collecting import Collection, Way, answers_file, collect
from agentic_evals.texts.grading import Grader, pass_rate_of, scale_of
from agentic_evals.texts.grading_report import breakdown, headline, json_grading

__all__ = [
    "Collection",
    "Grader",
    "Way",
    "answers_file",
    "breakdown",
    "collect",
    "headline",
    "json_grading",
    "pass_rate_of",
    "scale_of",
]
