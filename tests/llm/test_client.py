import asyncio
import threading

import pytest
from pydantic import BaseModel

from agentic_evals.llm import models
from agentic_evals.llm.client import Model
from agentic_evals.llm.failures import CapReached, NeedsVision, NoAnswer
from agentic_evals.llm.prompt import Image, Need, Part, Prompt
from agentic_evals.llm.replies import Unusable, parse
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Options
from agentic_evals.model.spending import Spend
from agentic_evals.store.replies import ReplyCache
from tests.support.model import HANG, Refusal

PICTURE = Part("A picture:", Image(b"\xff\xd8\xff\xe0", 10, 10))


class Reply(BaseModel):
    answer: str


@pytest.fixture
async def client(model, tmp_path):
    made = []

    def client(spent=None, **settings):
        options = Options(**settings)
        cache = ReplyCache(tmp_path)
        made.append(Model(models.choose(options), cache, print, spent or Spend(), print))
        return made[-1]

    yield client
    for each in made:
        await each.close()


def ask(client, *parts, **more):
    return client.ask("agent", Prompt((), parts or (Part("Well?"),), 100), Reply, **more)


async def test_a_server_that_refuses_pictures_gets_text_from_then_on(model, client):
    refusal = Refusal(500, "image input is not supported")
    model.scripts["any"] = lambda call: refusal if call.images else None
    blind = client()
    assert not (await ask(blind, Part("One"), PICTURE)).saw_images
    assert not (await ask(blind, Part("Two"), PICTURE)).saw_images
    assert [len(call.images) for call in model.calls] == [1, 0, 0]
    assert isinstance(model.calls[-1].body["messages"][1]["content"], str)
    with pytest.raises(NeedsVision):
        await ask(blind, PICTURE, needs_vision=True)


async def test_a_lesser_answer_is_not_reused_once_the_server_takes_more(model, client):
    model.scripts["any"] = lambda call: Refusal(400, "No images here") if call.images else None
    assert not (await ask(client(), Part("One"), PICTURE)).saw_images
    model.scripts = {}
    assert (await ask(client(), Part("One"), PICTURE)).saw_images


@pytest.mark.parametrize(
    "refusal",
    [
        Refusal(503, "The vision model is loading"),
        Refusal(429, "Check your plan and billing details", {"Retry-After": "0"}),
    ],
)
async def test_a_passing_failure_is_not_mistaken_for_a_lasting_one(model, client, refusal):
    model.scripts["any"] = lambda call: refusal if len(model.calls) == 1 else None
    assert (await ask(client(), Part("One"), PICTURE)).saw_images


async def test_a_prompt_that_is_too_long_loses_its_least_needed_parts(model, client):
    refusal = Refusal(400, "request exceeds the available context size")
    model.scripts["any"] = lambda call: refusal if "Theory" in call.text else None
    parts = (Part("Theory", need=Need.BACKGROUND), Part("Footer", need=Need.FURTHER), Part("Top"))
    assert (await ask(client(), *parts)).least == Need.FURTHER
    assert "Footer" in model.calls[-1].text
    with pytest.raises(NoAnswer, match="too long"):
        await ask(client(), Part("Theory"))


async def test_a_server_without_schemas_is_asked_in_words(model, client):
    refusal = Refusal(400, "response_format is not supported")
    model.scripts["any"] = lambda call: refusal if call.schema else None
    assert (await ask(client())).reply.answer == "fine"


async def test_calls_go_four_at_a_time_and_equal_ones_are_made_once(model, client):
    four, under_way, most = threading.Barrier(4, timeout=60), [], []

    def counted(call):
        under_way.append(call)
        most.append(len(under_way))
        if len(model.calls) > 1:
            four.wait()
        under_way.remove(call)

    model.scripts["any"] = counted
    shared = client(model_timeout=1e9)
    await asyncio.gather(*(ask(shared, Part(f"Question {n % 9}")) for n in range(18)))
    assert (len(model.calls), most[:2], max(most)) == (9, [1, 1], 4)


async def test_a_free_model_that_is_too_slow_gets_the_shortest_prompt(model, client):
    model.scripts["any"] = lambda call: HANG if "Theory" in call.text else None
    answer = await ask(client(model_timeout=5), Part("Theory", need=Need.BACKGROUND), Part("Top"))
    assert answer.least == Need.ESSENTIAL


async def test_a_model_that_keeps_hanging_is_given_up(model, client):
    model.scripts["any"] = lambda call: HANG
    slow = client(model_timeout=1)
    for number in range(4):
        with pytest.raises(NoAnswer, match="did not answer"):
            await ask(slow, Part(str(number)))
    assert slow.spent.calls == 2


async def test_a_wait_beyond_the_deadline_is_not_waited_for(model, client):
    model.scripts["any"] = lambda call: Refusal(429, headers={"Retry-After": "86400"})
    with pytest.raises(NoAnswer, match="wait of 86400 s"):
        await ask(client())
    assert len(model.calls) == 1


async def test_a_server_that_is_down_is_explained(client, monkeypatch):
    monkeypatch.setenv("AGENTIC_EVALS_API_BASE", "http://127.0.0.1:9/v1")
    with pytest.raises(NoAnswer, match="cannot be reached"):
        await ask(client())


@pytest.mark.parametrize(
    "settings", [{"max_cost": 0}, {"max_tokens": 5000, "spent": Spend(input_tokens=4990)}]
)
async def test_no_call_is_made_without_room_under_the_caps(model, client, settings):
    with pytest.raises(CapReached):
        await ask(client(**settings))
    assert model.calls == []


async def test_a_model_that_counts_more_than_we_do_still_keeps_to_the_cap(model, client):
    model.usage = (4000, 10)
    capped = client(max_tokens=10_000)
    await ask(capped, Part("1"))
    await ask(capped, Part("2"))
    with pytest.raises(CapReached):
        await ask(capped, Part("3"))


async def test_a_damaged_cache_is_only_a_miss(model, client, tmp_path):
    await ask(client())
    next(tmp_path.glob("replies/*.json")).write_text('{"format": 1, "data": {"reply": 3')
    assert (await ask(client())).reply.answer == "fine"
    assert len(model.calls) == 2


@pytest.mark.parametrize(
    "text",
    [
        '```json\n{"answer": "a"}\n```',
        'Here it is: {"answer": "a"} Anything else?',
        '<think>Perhaps {"answer": "b"}</think>{"answer": "a"}',
    ],
)
def test_a_reply_is_found_among_chatter(text):
    assert parse(text, Reply).answer == "a"


@pytest.mark.parametrize("text", ["", "[]", '{"answer": 3}', '{"a":' * 100_000])
def test_what_is_no_reply_is_unusable(text):
    with pytest.raises(Unusable):
        parse(text, Reply)


def test_a_key_alone_suggests_a_model_and_uses_none(monkeypatch):
    for provider in ("ANTHROPIC", "OPENAI", "GEMINI", "MISTRAL", "XAI"):
        monkeypatch.setenv(f"{provider}_API_KEY", "key")
    assert models.choose(Options()) is None
    choices = [models.choose(Options(model=each.name)) for each in models.suggestions()]
    assert len(choices) == 5
    assert all(choice.vision and choice.price for choice in choices)


def test_an_unknown_model_has_no_price_rather_than_none_to_pay(model):
    assert (models.choose(Options()).price, models.choose(Options()).vision) == (None, None)
    assert models.choose(Options(no_model=True)) is None


@pytest.mark.parametrize(
    ("name", "base", "remedy"),
    [
        ("claude-sonet-5-5", "", "Did you mean claude-sonnet-5-5"),
        ("claude-sonnet-5-5", "", "Set ANTHROPIC_API_KEY"),
        ("qwen", "http://127.0.0.1:9", "Write openai/qwen"),
        ("openai/qwen", "localhost:8080", "is not a URL"),
    ],
)
def test_a_model_that_cannot_work_is_refused_before_the_run(monkeypatch, name, base, remedy):
    monkeypatch.setenv("AGENTIC_EVALS_API_BASE", base)
    with pytest.raises(BadInput, match=remedy):
        models.choose(Options(model=name))
