"""What a plan is likely to spend, from its prompts and the size of an ordinary page."""

from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.judging.page_judge import instructions
from agentic_evals.model.plan import Plan
from agentic_evals.model.spending import Spend
from agentic_evals.project.library import Library

_CHARACTERS_IN_A_TOKEN = 4
_OUTLINE, _SCREENSHOTS, _JUDGEMENT = 3500, 3500, 1000
_STATES = 3000
_TURNS_OF_A_TASK, _TURN = 6, 6000
"""A turn is shown to the walker, and then to the judge."""
_QUESTIONS_OF_AN_EVAL = 6
_QUESTION, _ANSWER = 800, 100
_FINDINGS_OF_A_JUDGE = 1.5
"""On a page. Each is challenged, and may get a second look."""


def estimate(plan: Plan, evals: Catalogue, library: Library) -> Spend:
    assert plan.model
    seeks_states = any(evals[name].finds for name in plan.evals)
    inputs = outputs = questions = 0.0
    for chosen in (evals[name] for name in plan.judged):
        if chosen.rubric:
            sees = plan.model.vision is not False and chosen.sees_screenshots
            view = _OUTLINE + _SCREENSHOTS * sees
            text = sum(len(part.text) for part in instructions(library, chosen.rubric))
            inputs += text / _CHARACTERS_IN_A_TOKEN + view * len(plan.views[chosen.id])
            inputs += _STATES if seeks_states and chosen.viewports == "widest" else 0
            outputs += _JUDGEMENT
            questions += _FINDINGS_OF_A_JUDGE * 2
        else:
            questions += _QUESTIONS_OF_AN_EVAL
    questions += len(plan.team)
    turns = len(plan.options.tasks) * _TURNS_OF_A_TASK
    inputs = (inputs + questions * _QUESTION) * len(plan.pages) + turns * _TURN
    outputs = (outputs + questions * _ANSWER) * len(plan.pages) * (1 + plan.model.reasons)
    cost = plan.model.price.of(inputs, outputs) if plan.model.price else None
    return Spend(input_tokens=round(inputs), output_tokens=round(outputs), cost=cost)
