"""Asking a model: from the cache if possible, else under the caps, with retries and one repair."""

import asyncio
import random
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic

from pydantic import ValidationError

from agentic_evals.llm import wire
from agentic_evals.llm.budget import Budget
from agentic_evals.llm.failures import NoAnswer, TooSlow
from agentic_evals.llm.fit import Fit
from agentic_evals.llm.models import receiver
from agentic_evals.llm.prompt import Need, Part, Prompt, tokens_in
from agentic_evals.llm.replies import Reply, Unusable, parse, schema_of, sketch
from agentic_evals.model.events import Listener, ModelAnswered, ModelRetrying
from agentic_evals.model.spending import ModelChoice, Spend
from agentic_evals.model.text import shorten
from agentic_evals.store.replies import ReplyCache

CALLS_AT_ONCE = 4
_TOKENS_OF_A_PAGE = 15_000
_ATTEMPTS = 4
_FAILURES_IN_A_ROW = 2
"""After these a model is given up, so that a dead server is not waited for on every page."""
_ROOM_FOR_THOUGHT = 8000
_GATEWAY_TIMEOUTS = (408, 504, 524)


@dataclass(frozen=True)
class Answer(Generic[Reply]):
    reply: Reply
    least: Need
    """The parts of less need than this were left out, to fit the model."""
    saw_images: bool


class Model:
    def __init__(
        self,
        choice: ModelChoice,
        cache: ReplyCache,
        listener: Listener,
        spent: Spend,
        record: Callable[[Spend], None],
    ) -> None:
        """`spent` counts against the caps, and `record` is given each new total to keep."""
        self.choice = choice
        self._budget = Budget(choice, spent)
        self._fit = Fit(choice)
        self._cache = cache
        self._listener = listener
        self._record = record
        self._slots = asyncio.Semaphore(1)
        self._is_proven = False
        self._thinks = choice.reasons
        self._is_local = not receiver(choice)
        self._asking: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._quiet_until = 0.0
        self._failures = 0
        self._given_up: NoAnswer | None = None

    @property
    def spent(self) -> Spend:
        return self._budget.spent

    async def close(self) -> None:
        await wire.close()

    async def ask(
        self, agent: str, prompt: Prompt, shape: type[Reply], needs_vision: bool = False
    ) -> Answer[Reply]:
        """Raises NoAnswer. Pictures and spare parts are given up if the server refuses them."""
        schema = schema_of(shape)
        format_line = Part(f"Reply with one JSON object and nothing else:\n{sketch(schema)}")
        whole = replace(prompt, system=(*prompt.system, format_line))
        while True:
            least, prompt = self._fit.of(whole, needs_vision)
            key = prompt.key(self.choice.name, self.choice.api_base, schema)
            async with self._asking[key]:
                reply = self._recall(agent, key, shape)
                if reply is None:
                    async with self._slots:
                        # While it waited, another call may have shown that this would be refused.
                        if self._fit.of(whole, needs_vision) == (least, prompt):
                            reply = await self._unless_too_much(agent, prompt, shape)
                    if reply is not None:
                        self._cache.put(key, reply.model_dump(by_alias=True))
            if reply is not None:
                return Answer(reply, least, prompt.has_images)

    async def converse(self, agent: str, request: wire.Request) -> wire.Completion:
        """One turn in plain words or with tools, which is never cached. Raises NoAnswer."""
        try:
            async with self._slots:
                return await self._patiently(agent, request)
        except wire.Failure as failure:
            raise self._explained(failure) from None

    def _recall(self, agent: str, key: str, shape: type[Reply]) -> Reply | None:
        try:
            reply = shape.model_validate(self._cache.get(key))
        except ValidationError:
            return None
        self._budget.spent += Spend(cached=1)
        self._listener(ModelAnswered(agent, Spend(cached=1), self.spent))
        return reply

    async def _unless_too_much(
        self, agent: str, prompt: Prompt, shape: type[Reply]
    ) -> Reply | None:
        try:
            return await self._usable(agent, prompt, shape)
        except TooSlow:
            # Only where asking again costs nothing: the first call may have been billed.
            is_free = self._is_local and not any(self.choice.price or ())
            if self._given_up or not (is_free and self._fit.shorten(prompt)):
                raise
            self._listener(ModelRetrying(agent, 0, "Too slow for the whole page"))
        except wire.Failure as failure:
            if not self._fit.learn(failure.kind, prompt):
                raise self._explained(failure) from None
        return None

    async def _usable(self, agent: str, prompt: Prompt, shape: type[Reply]) -> Reply:
        request = wire.Request(
            prompt.messages(),
            prompt.tokens,
            prompt.reply_tokens,
            schema_of(shape),
            temperature=1 if prompt.sample else 0,
        )
        text = (await self._patiently(agent, request)).text
        try:
            return parse(text, shape)
        except Unusable as fault:
            self._listener(ModelRetrying(agent, 0, "Unusable reply"))
            earlier = shorten(text.encode(errors="replace").decode().strip(), 3000) or "(nothing)"
            demand = f"That reply cannot be used: {fault}. Send it again, whole, correct and brief."
        repair = [{"role": "assistant", "content": earlier}, {"role": "user", "content": demand}]
        tokens = request.tokens + tokens_in(earlier + demand)
        request = replace(request, messages=[*request.messages, *repair], tokens=tokens)
        text = (await self._patiently(agent, request)).text
        try:
            return parse(text, shape)
        except Unusable as fault:
            raise NoAnswer(
                f"The model's reply was unusable, after a repair too: {fault}."
            ) from None

    async def _patiently(self, agent: str, request: wire.Request) -> wire.Completion:
        waited = 0.0
        for attempt in range(1, _ATTEMPTS + 1):
            # A limit is on the key, so one call's Retry-After holds back the others too.
            await asyncio.sleep(self._quiet_until - time.monotonic())
            try:
                return await self._call(agent, request)
            except wire.Failure as failure:
                # A limit is usually by the minute, so a short wait would not outlast it.
                first = 8 if failure.status == 429 else 1
                backoff = first * 2 ** (attempt - 1) * random.uniform(0.7, 1)
                wait = backoff if failure.wait is None else failure.wait
                waited += wait
                if failure.kind != "busy" or attempt == _ATTEMPTS or waited > self.choice.seconds:
                    raise
                self._quiet_until = max(self._quiet_until, time.monotonic() + wait)
                reason = "Rate limited" if failure.status == 429 else "The model failed"
                self._listener(ModelRetrying(agent, wait, reason))
        raise AssertionError("The last attempt returns or raises.")

    async def _call(self, agent: str, request: wire.Request) -> wire.Completion:
        tokens, reply = request.tokens, request.reply_tokens
        most = reply + _ROOM_FOR_THOUGHT * self._thinks
        most = min(most, self.choice.longest_reply or most)
        held = await self._budget.reserve(tokens, most, min(most, reply // 2))
        used: tuple[int, int] | None = None
        try:
            if self._given_up:
                raise self._given_up
            await wire.prepare()
            request = request if self._fit.takes_schemas else replace(request, schema=None)
            # A call that is abandoned may still be billed, so it counts in full.
            used = (held.input_tokens, held.output_tokens)
            self._record(self._budget.committed)
            began = time.monotonic()
            async with asyncio.timeout(self.choice.seconds):
                done = await wire.call(self.choice, request, held.output_tokens)
            used = (done.input_tokens or tokens, done.output_tokens or tokens_in(done.text))
        except wire.Failure as failure:
            used = used if failure.status in _GATEWAY_TIMEOUTS else None
            raise
        except TimeoutError:
            late = f"The model did not answer within {self.choice.seconds:g} s."
            raise self._count(TooSlow(late, "Raise --model-timeout.")) from None
        finally:
            self._budget.release(held)
            spend = self._budget.charge(held, *used) if used else None
            self._record(self._budget.committed)
            if spend:
                self._listener(ModelAnswered(agent, spend, self.spent))
        self._failures = 0
        self._widen((time.monotonic() - began) / tokens)
        if done.was_cut_off and 0 < done.output_tokens < held.output_tokens * 0.9:
            raise wire.Failure("too-long", 200, "The reply filled the context", None)
        # A model that is not known to think shows it by using up its room with nothing to say.
        if done.was_cut_off and not (done.text or done.tool_calls or self._thinks):
            self._thinks = True
            return await self._call(agent, request)
        return done

    def _widen(self, seconds_for_a_token: float) -> None:
        """Calls go singly until one has shown that the key works, and how the model counts.

        A local server queues its calls while their time runs, so it must also have shown speed.
        """
        queued = seconds_for_a_token * _TOKENS_OF_A_PAGE * CALLS_AT_ONCE
        if not self._is_proven and (queued < self.choice.seconds or not self._is_local):
            self._is_proven = True
            for _ in range(CALLS_AT_ONCE - 1):
                self._slots.release()

    def _explained(self, failure: wire.Failure) -> NoAnswer:
        said = f"{failure} (HTTP {failure.status})." if failure.status else f"{failure}."
        remedies = {
            "denied": "Check the provider's key.",
            "fatal": "Check the model's name, the server's address and the account's credit.",
            "busy": f"It asked for a wait of {failure.wait:.0f} s."
            if failure.wait
            else "Check the server, and run again.",
            "no-images": "Pass --no-vision.",
        }
        error = NoAnswer(f"{self.choice.name} failed: {said}", remedies.get(failure.kind, ""))
        if failure.kind in ("denied", "fatal") or (failure.wait or 0) > self.choice.seconds:
            self._given_up = error
        return self._count(error) if failure.kind == "busy" else error

    def _count(self, error: NoAnswer) -> NoAnswer:
        self._failures += 1
        if self._failures >= _FAILURES_IN_A_ROW:
            self._given_up = self._given_up or NoAnswer(error.message, error.remedy)
        return error
