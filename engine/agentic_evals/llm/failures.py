"""The ways in which asking a model comes to nothing."""

from agentic_evals.model.errors import Problem


class NoAnswer(Problem):
    pass


class CapReached(NoAnswer):
    pass


class NeedsVision(NoAnswer):
    pass


class TooSlow(NoAnswer):
    pass


class TooLong(NoAnswer):
    pass
