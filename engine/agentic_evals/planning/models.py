"""Choosing the model of a job that is not a review."""

import os

from agentic_evals.llm import models
from agentic_evals.model.plan import Options
from agentic_evals.model.spending import ModelChoice
from agentic_evals.planning.config import with_spending
from agentic_evals.planning.planner import opened
from agentic_evals.project.root import Project


def model_for_texts(options: Options, project: Project) -> ModelChoice | None:
    """JUDGE_MCP_MODEL comes after a model that is named, and before the other defaults."""
    if not (options.model or options.no_model):
        options = options.model_copy(
            update={"model": os.environ.get("JUDGE_MCP_MODEL", "").strip()}
        )
    return models.choose(with_spending(*opened(options, project)))
