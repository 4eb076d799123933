"""The wire formats of the three model APIs, as far as each agent needs them.

`conversation` yields (is_result, text) for each tool result and user text in a request, in order.
`stream` turns the parts of a response, each a text or a Call, into server-sent events as they come.
"""

import json
import re
import secrets
from pathlib import Path
from typing import NamedTuple

TOKENS_IN, TOKENS_OUT = 120, 30


class Call(NamedTuple):
    name: str
    arguments: dict
    namespace: str | None = None


class Api:
    harness: str
    cwd_pattern: str

    def cwd(self, body):
        """Each agent tells the model where it works."""
        found = last_match(body, self.cwd_pattern)
        return Path(found) if found else None

    def is_preamble(self, text):
        """Agents pass context as user text too, mostly in tags. Only a long paste is both tagged and a prompt."""
        return bool(re.match(r"\s*(<(?!pasted_content)[\w-]+>|# AGENTS\.md instructions|\[Plan written by)", text))


class Messages(Api):
    harness = "claude"
    cwd_pattern = r"orking directory: (/.*)"

    def conversation(self, body):
        for message in body["messages"]:
            if message["role"] == "user":
                for block in _blocks(message["content"]):
                    if block["type"] == "tool_result":
                        yield True, _text(block.get("content", ""))
                    elif block["type"] == "text":
                        yield False, block["text"]

    def stream(self, body, parts):
        message = {"id": _id("msg"), "type": "message", "role": "assistant", "model": body["model"], "content": []}
        yield _event("message_start", message=message | {"usage": {"input_tokens": TOKENS_IN, "output_tokens": 0}})
        reason = "end_turn"
        for index, part in enumerate(parts):
            if isinstance(part, Call):
                reason = "tool_use"
                block = {"type": "tool_use", "id": _id("toolu"), "name": part.name, "input": {}}
                delta = {"type": "input_json_delta", "partial_json": json.dumps(part.arguments)}
            else:
                block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": part}
            yield _event("content_block_start", index=index, content_block=block)
            yield _event("content_block_delta", index=index, delta=delta)
            yield _event("content_block_stop", index=index)
        yield _event("message_delta", delta={"stop_reason": reason}, usage={"output_tokens": TOKENS_OUT})
        yield _event("message_stop")


class Responses(Api):
    harness = "codex"
    cwd_pattern = r"<cwd>(/.*?)</cwd>"

    def conversation(self, body):
        for item in body["input"]:
            if item.get("type") == "function_call_output":
                yield True, _text(item["output"])
            elif item.get("role") == "user":
                yield from ((False, block["text"]) for block in _blocks(item["content"]) if "text" in block)

    def stream(self, body, parts):
        response = {"id": _id("resp")}
        yield _event("response.created", response=response)
        for part in parts:
            if isinstance(part, Call):
                arguments = json.dumps(part.arguments)
                item = {"type": "function_call", "call_id": _id("call"), "name": part.name, "arguments": arguments}
                item |= {"namespace": part.namespace} if part.namespace else {}
            else:
                content = [{"type": "output_text", "text": part}]
                item = {"type": "message", "id": _id("msg"), "role": "assistant", "content": content}
            yield _event("response.output_item.done", item=item)
        usage = {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT, "total_tokens": TOKENS_IN + TOKENS_OUT}
        yield _event("response.completed", response=response | {"usage": usage})


class ChatCompletions(Api):
    harness = "opencode"
    cwd_pattern = r"Working directory: (/.*)"

    def conversation(self, body):
        for message in body["messages"]:
            if message["role"] == "tool":
                yield True, _text(message["content"])
            elif message["role"] == "user":
                yield from ((False, block["text"]) for block in _blocks(message["content"]) if "text" in block)

    def stream(self, body, parts):
        completion = _id("chat")

        def chunk(delta, finish_reason=None, **fields):
            choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
            return f"data: {json.dumps({'id': completion, 'choices': [choice], **fields})}\n\n"

        reason = "stop"
        for part in parts:
            if isinstance(part, Call):
                reason = "tool_calls"
                function = {"name": part.name, "arguments": json.dumps(part.arguments)}
                yield chunk({"tool_calls": [{"index": 0, "id": _id("call"), "type": "function", "function": function}]})
            else:
                yield chunk({"content": part})
        yield chunk({}, reason, usage={"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT})
        yield "data: [DONE]\n\n"


APIS = {"/v1/messages": Messages(), "/v1/responses": Responses(), "/v1/chat/completions": ChatCompletions()}


def last_match(body, pattern):
    found = [match for text in _strings(body) for match in re.findall(pattern, text)]
    return found[-1] if found else None


def _event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


def _id(prefix):
    return f"{prefix}_{secrets.token_hex(12)}"


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _text(content):
    return "".join(block.get("text", "") for block in _blocks(content))


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)
