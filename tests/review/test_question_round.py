import asyncio

from agentic_evals.review.judged.question_round import QuestionRound


class SlowJudge:
    def __init__(self):
        self.is_asked, self.may_answer = asyncio.Event(), asyncio.Event()

    async def ask(self, questions):
        self.is_asked.set()
        await self.may_answer.wait()
        return [question.upper() for question in questions]


async def under_way(judge):
    shared = QuestionRound(judge, "ab")
    members = [asyncio.create_task(shared.ask(name, [name])) for name in "ab"]
    call = asyncio.create_task(shared.run())
    await judge.is_asked.wait()
    return call, members


async def test_an_agent_that_is_skipped_during_the_call_costs_the_others_nothing():
    _, (skipped, other) = await under_way(judge := SlowJudge())
    skipped.cancel()
    judge.may_answer.set()
    assert await other == ["B"]


async def test_the_call_is_given_up_once_all_who_asked_are_skipped():
    call, members = await under_way(SlowJudge())
    for member in members:
        member.cancel()
    assert call in (await asyncio.wait([call], timeout=60))[0]
