"""Just enough of OpenAI's chat completions to drive a turn."""

import json
from typing import Any

from werkzeug import Response

FINAL_ANSWER: dict[str, Any] = {"tool_name": "response", "tool_args": {"text": "Done."}}


def prompt_of(body: dict[str, Any]) -> str:
    contents = (message.get("content") or "" for message in body.get("messages", []))
    return "\n".join(
        content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)
        for content in contents
    )


def completion(body: dict[str, Any], text: str) -> Response:
    head = {"id": "chatcmpl-fake", "created": 0, "model": body.get("model")}
    message = {"role": "assistant", "content": text}
    if not body.get("stream"):
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        reply = {**head, "object": "chat.completion", "choices": [choice]}
        return Response(json.dumps(reply), mimetype="application/json")
    choices = ({"delta": message, "finish_reason": None}, {"delta": {}, "finish_reason": "stop"})
    chunks = [
        json.dumps({**head, "object": "chat.completion.chunk", "choices": [{"index": 0, **choice}]})
        for choice in choices
    ]
    return Response(
        "".join(f"data: {chunk}\n\n" for chunk in [*chunks, "[DONE]"]), mimetype="text/event-stream"
    )
