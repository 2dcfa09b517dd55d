"""A loopback server that answers as Anthropic's and OpenAI's API references describe."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "sk-test-0123456789abcdefghij"
HANG, DROP = object(), object()
_ANTHROPIC_ERRORS = {
    400: "invalid_request_error",
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    500: "api_error",
    529: "overloaded_error",
}


class Raw(NamedTuple):
    status: int
    body: object
    headers: dict | None = None


def decision(kind="frame_advance", action=None, **texts):
    blank = dict.fromkeys(("objective", "notes", "reply", "speak"))
    parameters = {"frames": 1} if kind == "frame_advance" else {}
    action = {"kind": kind, **parameters, **(action or {})}
    return {"monologue": "Let me see.", "action": action, "intent": "wait", **blank, **texts}


class ModelServer:
    """Gives the answers in `script` in order, and then the last. Each costs 1,000 + 50 tokens."""

    def __init__(self, provider):
        self.provider = provider
        self.script = [decision()]
        self.requests, self.headers = [], []
        self.hanging, self._closing = threading.Event(), threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.path = "/v1/messages" if provider == "anthropic" else "/v1/chat/completions"
        self.url = f"http://127.0.0.1:{self._http.server_port}" + "/v1" * (provider == "openai")

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def text(self, number):
        """What the model was told of a turn."""
        content = self.requests[number]["messages"][-1]["content"]
        return content if isinstance(content, str) else content[-1]["text"]

    def system(self, number):
        request = self.requests[number]
        if self.provider == "anthropic":
            return request["system"][0]["text"]
        return request["messages"][0]["content"]

    def schema(self, number):
        request = self.requests[number]
        if self.provider == "anthropic":
            return request["output_config"]["format"]["schema"]
        return request["response_format"]["json_schema"]["schema"]

    def completion(self, answer, end="done"):
        """`end` is done, truncated or refused."""
        text = answer if isinstance(answer, str) else json.dumps(answer)
        if self.provider == "anthropic":
            stop = {"done": "end_turn", "truncated": "max_tokens", "refused": "refusal"}[end]
            thinking = {"type": "thinking", "thinking": "{hm}", "signature": "c2ln"}
            cache = {"cache_creation_input_tokens": 100, "cache_read_input_tokens": 600}
            body = {
                "id": "msg_01",
                "type": "message",
                "role": "assistant",
                "content": [thinking, {"type": "text", "text": text}],
                "stop_reason": stop,
                "stop_sequence": None,
                "usage": {"input_tokens": 300, "output_tokens": 50, **cache},
            }
        else:
            words = (None, text) if end == "refused" else (text, None)
            message = {"role": "assistant", "content": words[0], "refusal": words[1]}
            stop = "length" if end == "truncated" else "stop"
            counts = {"prompt_tokens": 1000, "completion_tokens": 50, "total_tokens": 1050}
            body = {
                "id": "chatcmpl-01",
                "object": "chat.completion",
                "created": 1_700_000_000,
                "choices": [{"index": 0, "message": message, "finish_reason": stop}],
                "usage": {**counts, "prompt_tokens_details": {"cached_tokens": 600}},
            }
        return Raw(200, {**body, "model": "model-2"})

    def error(self, status, message="it went wrong", headers=None, code=None):
        if self.provider == "anthropic":
            error = {"type": _ANTHROPIC_ERRORS[status], "message": message}
            details = {"details": {"error_code": code}} if code else {}
            return Raw(status, {"type": "error", "error": error | details}, headers)
        kind = "server_error" if status >= 500 else "invalid_request_error"
        error = {"message": message, "type": kind, "param": None, "code": code}
        return Raw(503 if status == 529 else status, {"error": error}, headers)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        owner = self.server.owner
        owner.requests.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        owner.headers.append(self.headers)
        answer = owner.script.pop(0) if len(owner.script) > 1 else owner.script[0]
        if answer is HANG:
            owner.hanging.set()
            owner._closing.wait()
        if answer is HANG or answer is DROP:
            self.close_connection = True
            return
        if self.path != owner.path:
            answer = owner.error(404, "no such path")
        status, body, headers = answer if isinstance(answer, Raw) else owner.completion(answer)
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        usual = {"content-type": "application/json", "content-length": len(data)}
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
