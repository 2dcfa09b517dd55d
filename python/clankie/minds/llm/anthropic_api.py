"""Anthropic's Messages API."""

import anthropic
import httpx2
from pydantic import BaseModel, NonNegativeInt

from clankie.minds.llm.provider import (
    MAX_OUTPUT_TOKENS,
    Json,
    Provider,
    Question,
    Reply,
    Tokens,
    declined,
    unreachable,
)

_FAULTS = {
    "max_tokens": "the answer was cut off at the limit of tokens: be brief",
    "model_context_window_exceeded": "the answer was cut off by the context window: be brief",
    "schema_enforcement_failed": "the provider could not hold the answer to its schema",
}


class _Block(BaseModel):
    type: str
    text: str = ""


class _Usage(BaseModel):
    input_tokens: NonNegativeInt
    output_tokens: NonNegativeInt
    cache_read_input_tokens: NonNegativeInt | None = None
    cache_creation_input_tokens: NonNegativeInt | None = None


class _Refusal(BaseModel):
    category: str | None = None
    explanation: str | None = None


class _Message(BaseModel):
    content: list[_Block]
    stop_reason: str | None = None
    stop_details: _Refusal | None = None
    usage: _Usage | None = None
    model: str | None = None


class Anthropic(Provider):
    key_variables = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
    url_variable = "ANTHROPIC_BASE_URL"
    own_url = "https://api.anthropic.com"
    _client: anthropic.AsyncAnthropic | None = None

    def request(self, model: str, question: Question) -> Json:
        content: list[Json] = [{"type": "text", "text": question.text}]
        if question.png:
            source = {"type": "base64", "media_type": "image/png", "data": question.png_base64}
            content.insert(0, {"type": "image", "source": source})
        cached = {"type": "text", "text": question.system, "cache_control": {"type": "ephemeral"}}
        return {
            "model": model,
            "max_tokens": MAX_OUTPUT_TOKENS,
            "system": [cached],
            "messages": [{"role": "user", "content": content}],
            "output_config": {"format": {"type": "json_schema", "schema": question.schema}},
        }

    async def send(self, request: Json) -> httpx2.Response:
        if self._client is None:
            token = self.key_variable == "ANTHROPIC_AUTH_TOKEN"
            self._client = anthropic.AsyncAnthropic(
                api_key=None if token else self._key or "none",
                auth_token=self._key if token else None,
                base_url=self.url,
                max_retries=0,
                timeout=None,
            )
        try:
            return await self._client.post("/v1/messages", body=request, cast_to=httpx2.Response)
        except anthropic.APIStatusError as error:
            return error.response
        except anthropic.APIConnectionError as error:
            raise unreachable(error) from None

    def read(self, body: str) -> Reply:
        message, tokens = _Message.model_validate_json(body), None
        if usage := message.usage:
            cache = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0
            # Unlike OpenAI's, `input_tokens` leaves the cached ones out.
            tokens = Tokens(usage.input_tokens + sum(cache), usage.output_tokens, *cache)
        text = "".join(block.text for block in message.content if block.type == "text")
        fault = _FAULTS.get(message.stop_reason or "")
        if message.stop_reason == "refusal":
            details = message.stop_details or _Refusal()
            fault = declined(details.category, details.explanation)
        return Reply(text, fault, tokens, message.model)

    async def aclose(self) -> None:
        if self._client:
            await self._client.close()
