"""What a front end offers before there is a plan: presets, evals, targets and the model."""

import os

from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.llm import models
from agentic_evals.model.plan import Options
from agentic_evals.model.spending import ModelChoice
from agentic_evals.planning.config import reconfigured, with_spending
from agentic_evals.planning.discovery.targets import flow_page, with_usual_targets
from agentic_evals.planning.planner import opened
from agentic_evals.planning.presets import PRESETS
from agentic_evals.planning.team import assemble, evals_of, preset_of, with_evals
from agentic_evals.project import git
from agentic_evals.project.root import Project

__all__ = [
    "PRESETS",
    "Catalogue",
    "assemble",
    "base_branch",
    "evals_of",
    "flow_page",
    "model_for_pages",
    "model_for_texts",
    "models",
    "opened",
    "preset_of",
    "reconfigured",
    "with_evals",
    "with_spending",
    "with_usual_targets",
]


def model_for_texts(options: Options, project: Project) -> ModelChoice | None:
    """JUDGE_MCP_MODEL comes after a model that is named, and before the other defaults."""
    if not (options.model or options.no_model):
        options = options.model_copy(
            update={"model": os.environ.get("JUDGE_MCP_MODEL", "").strip()}
        )
    return model_for_pages(options, project)


def model_for_pages(options: Options, project: Project) -> ModelChoice | None:
    """The one that is named, else the one in the project's config, if that is trusted."""
    return models.choose(with_spending(*opened(options, project)))


def base_branch(project: Project) -> str | None:
    return git.base_branch(project.folder)
