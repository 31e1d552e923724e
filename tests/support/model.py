"""A scripted model on loopback, in OpenAI's and Anthropic's wire formats. It proves only wiring."""

import base64
import json
import re
from copy import copy
from dataclasses import dataclass, field

from tests.support.server import Handler, Server

HANG = object()
_KINDS = {
    "findings": "judge",
    "q1": "question",
    "remark": "walk",
    "merges": "merge",
    "f1": "challenge",
    "order": "order",
    "approach": "patch",
    "can_tell": "words",
    "scores": "text",
    "artifact": "draft",
    "comparison": "grade",
}


@dataclass
class ToolUse:
    name: str
    arguments: dict


@dataclass
class Refusal:
    status: int
    message: str = "No."
    headers: dict = field(default_factory=dict)


class Call:
    """A request, whichever format it came in."""

    def __init__(self, body):
        self.body = body
        self.schema = (
            body.get("response_format", {}).get("json_schema", {}).get("schema")
            or body.get("output_format", {}).get("schema")
            or next((tool.get("input_schema") for tool in body.get("tools", [])), None)
        )
        contents = [
            body.get("system", ""),
            *(each.get("content") or "" for each in body["messages"]),
        ]
        blocks = [
            block
            for content in contents
            for block in ([{"text": content}] if isinstance(content, str) else content)
        ]
        self.text = "\n".join(block["text"] for block in blocks if "text" in block)
        self.images = [
            base64.b64decode(
                block["source"]["data"]
                if "source" in block
                else block["image_url"]["url"].partition(",")[2]
            )
            for block in blocks
            if "text" not in block
        ]
        self.is_repair = any(each["role"] == "assistant" for each in body["messages"])
        first_key = re.search(r'nothing else:\n\{"(\w+)": \{?"?(\w*)', self.text)
        first_key = first_key or ("", "chat", "")
        self.kind = _KINDS.get(first_key[1], "question")
        self.kind = "chat" if first_key[1] == "chat" else self.kind
        self.criteria = re.findall(r"\(id ([\w-]+), weight", self.text)
        self.rubric = next(iter(re.findall(r"# Rubric: (.*)", self.text)), None)

    def ref(self, words):
        """The reference of the first element whose line in the outline has some words."""
        return re.search(rf"^ *(e\d+) .*{re.escape(words)}", self.text, re.MULTILINE)[1]

    @property
    def questions(self):
        """A call for each of its questions, by label."""
        parts = re.findall(r"^# (q\d+)\n(.*?)(?=^# q\d+\n|\Z)", self.text, re.M | re.S)
        calls = {label: copy(self) for label, _ in parts}
        for label, text in parts:
            calls[label].text = text
        return calls

    def label(self, words):
        return re.search(rf"^(f\d+) \(.*{re.escape(words)}", self.text, re.MULTILINE)[1]

    @property
    def labels(self):
        return re.findall(r"^(f\d+) \(", self.text, re.MULTILINE)

    def verdict(self, *findings, score=7):
        marks = {name: {"evidence": "Seen.", "fix": "", "score": score} for name in self.criteria}
        usual = {
            "criterion": self.criteria[0],
            "problem": "It hinders visitors.",
            "fix": "Mend it.",
        }
        usual |= {"severity": "moderate", "effort": "small", "confidence": "high"}
        return {"findings": [usual | each for each in findings], "scores": marks}

    def assessment(self, *scores, evidence="It is plain."):
        """The last score stands for the remaining criteria."""
        padded = (*scores, *scores[-1:] * len(self.criteria))
        marks = {
            name: {"evidence": evidence, "fix": f"Improve {name}.", "score": score}
            for name, score in zip(self.criteria, padded, strict=False)
        }
        return {"scores": marks, "summary": "It will do."}

    def usual(self):
        """The reply of a model that has no objection to anything."""
        if self.kind == "judge":
            return self.verdict()
        return {
            "question": {"reason": "It is as it should be.", "answer": "fine", "fix": ""},
            "merge": {"merges": []},
            "patch": {"approach": "I cannot.", "edits": []},
            "words": {"can_tell": False, "wording": ""},
            "order": {"order": []},
            "challenge": {
                each: {"reason": "It holds.", "outcome": "uphold"} for each in self.labels
            },
            "walk": {"ending": "lost", "remark": "I see no way."},
        }[self.kind]


def answering(answer):
    return lambda call: {"reason": "I looked.", "answer": answer, "fix": "Reword it."}


class ScriptedModel(Server):
    """A script is given each call of its kind, and returns a reply, or None for the usual one."""

    def __init__(self):
        super().__init__(_ModelHandler)
        self.scripts = {}
        self.calls = []
        self.usage = (1000, 100)

    def of_kind(self, kind):
        return [call for call in self.calls if call.kind == kind]


class _ModelHandler(Handler):
    def do_POST(self):
        model = self.server.owner
        call = Call(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        model.calls.append(call)
        script = model.scripts.get(call.kind) or model.scripts.get("any")
        reply = _reply_to(call, script)
        if reply is HANG:
            return self.hang()
        if isinstance(reply, Refusal):
            error = {"type": "error", "error": {"type": "error", "message": reply.message}}
            return self.reply(json.dumps(error), reply.status, "application/json", reply.headers)
        write = {"/v1/chat/completions": _as_openai, "/v1/messages": _as_anthropic}[self.path]
        return self.reply(json.dumps(write(call, reply, *model.usage)), kind="application/json")


def _reply_to(call, script):
    """A script for questions is given them one by one. Any failure is that of the whole call."""
    if not (call.kind == "question" and call.questions):
        return (script and script(call)) or call.usual()
    replies = {
        label: (script and script(question)) or call.usual()
        for label, question in call.questions.items()
    }
    return next((each for each in replies.values() if not isinstance(each, dict)), replies)


def _text(reply):
    return reply if isinstance(reply, str) else json.dumps(reply)


def _as_openai(call, reply, tokens_in, tokens_out):
    if isinstance(reply, ToolUse):
        function = {"name": reply.name, "arguments": json.dumps(reply.arguments)}
        calls = [{"id": "1", "type": "function", "function": function}]
        message = {"role": "assistant", "content": None, "tool_calls": calls}
    else:
        message = {"role": "assistant", "content": _text(reply)}
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 0,
        "model": call.body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": {
            "prompt_tokens": tokens_in,
            "completion_tokens": tokens_out,
            "total_tokens": tokens_in + tokens_out,
        },
    }


def _as_anthropic(call, reply, tokens_in, tokens_out):
    block, stop = {"type": "text", "text": _text(reply)}, "end_turn"
    if call.body.get("tools") and isinstance(reply, dict):
        name = call.body["tools"][0]["name"]
        block, stop = {"type": "tool_use", "id": "1", "name": name, "input": reply}, "tool_use"
    return {
        "id": "1",
        "type": "message",
        "role": "assistant",
        "model": call.body["model"],
        "content": [block],
        "stop_reason": stop,
        "usage": {"input_tokens": tokens_in, "output_tokens": tokens_out},
    }
