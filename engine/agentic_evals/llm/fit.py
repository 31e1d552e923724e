"""What a run has learnt that its model cannot take: pictures, schemas, or long prompts."""

from agentic_evals.llm.failures import NeedsVision, TooLong
from agentic_evals.llm.prompt import Need, Prompt
from agentic_evals.llm.wire import Kind
from agentic_evals.model.spending import ModelChoice


class Fit:
    def __init__(self, choice: ModelChoice) -> None:
        self._choice = choice
        self._vision = choice.vision is not False
        self._too_many_tokens = choice.context or float("inf")
        self._least = Need.BACKGROUND
        self.takes_schemas = True

    def of(self, whole: Prompt, needs_vision: bool) -> tuple[Need, Prompt]:
        """As much of a prompt as the model takes, and the least need that is left in it."""
        if needs_vision and not self._vision:
            raise NeedsVision(f"{self._choice.name} takes no pictures.")
        for least in (need for need in Need if need >= self._least):
            if (prompt := whole.within(least, self._vision)).tokens < self._too_many_tokens:
                return least, prompt
        raise TooLong("The prompt is too long for the model.", "Give it more context.")

    def learn(self, refusal: Kind, prompt: Prompt) -> bool:
        """Whether the refusal is one that asking for less gets round."""
        if refusal == "too-long":
            self._too_many_tokens = min(self._too_many_tokens, prompt.tokens)
        elif refusal == "no-schema":
            self.takes_schemas = False
        elif refusal == "no-images" and self._choice.vision is None:
            self._vision = False
        else:
            return False
        return True

    def shorten(self, prompt: Prompt) -> bool:
        """Send only essentials from now on, if that makes this prompt any shorter."""
        if prompt == prompt.within(Need.ESSENTIAL, vision=True):
            return False
        self._least = Need.ESSENTIAL
        return True
