"""Gathering the questions of all a page's judged evals, so that they take few calls."""

import asyncio
from collections.abc import Iterable, Sequence

from agentic_evals.browser.cancellation import unless
from agentic_evals.review.judged.judges import Asked, Judge, Reply


class QuestionRound:
    """It waits for every member to ask or leave, so that one page always gives the same calls."""

    def __init__(self, judge: Judge, members: Iterable[str]) -> None:
        self._judge = judge
        self._awaited = set(members)
        self._is_full = asyncio.Event()
        self._asked: dict[str, tuple[Sequence[Asked], asyncio.Future[list[Reply]]]] = {}

    async def ask(self, member: str, questions: Sequence[Asked]) -> list[Reply]:
        self.leave(member)
        if not questions:
            return []
        self._asked[member] = questions, asyncio.get_running_loop().create_future()
        return await self._asked[member][1]

    def leave(self, member: str) -> None:
        self._awaited.discard(member)
        if not self._awaited:
            self._is_full.set()

    async def run(self) -> None:
        if self._awaited:
            await self._is_full.wait()
        # An agent that the user has skipped no longer waits for its answers.
        waiting = [self._asked[name] for name in sorted(self._asked)]
        waiting = [(questions, answered) for questions, answered in waiting if not answered.done()]
        abandoned = asyncio.Event()
        for _, answered in waiting:
            answered.add_done_callback(
                lambda _: abandoned.set() if all(each.done() for _, each in waiting) else None
            )
        try:
            asked = [question for own, _ in waiting for question in own]
            replies = iter(await unless(abandoned, self._judge.ask(asked)))
        except Exception as error:
            for _, answered in waiting:
                if not answered.done():
                    answered.set_exception(error)
            return
        for questions, answered in waiting:
            own = [next(replies) for _ in questions]
            if not answered.done():
                answered.set_result(own)
