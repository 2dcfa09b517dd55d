"""OpenAI's Chat Completions API, which llama.cpp, Ollama, vLLM and OpenRouter also serve."""

import re

import httpx2
import openai
from pydantic import BaseModel, Field, NonNegativeInt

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
    "length": "the answer was cut off at the limit of tokens: be brief",
    "content_filter": "the provider's filter withheld the answer",
}
# From 5.6 on, GPT caches only up to a breakpoint, and its own is at the end of the changing turn.
_NEEDS_BREAKPOINT = re.compile(r"(?:^|[/:])gpt-(?:5\.(?:[6-9]|\d\d)|[6-9])")


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Details(BaseModel):
    cached_tokens: NonNegativeInt | None = None
    cache_write_tokens: NonNegativeInt | None = None


class _Usage(BaseModel):
    prompt_tokens: NonNegativeInt
    completion_tokens: NonNegativeInt = 0
    total_tokens: NonNegativeInt | None = None
    prompt_tokens_details: _Details | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None
    model: str | None = None


class OpenAI(Provider):
    key_variables = ("OPENAI_API_KEY",)
    url_variable = "OPENAI_BASE_URL"
    own_url = "https://api.openai.com/v1"
    _client: openai.AsyncOpenAI | None = None

    def request(self, model: str, question: Question) -> Json:
        content: str | list[Json] = question.text
        if question.png:
            image = {"url": f"data:image/png;base64,{question.png_base64}"}
            content = [{"type": "image_url", "image_url": image}, {"type": "text", "text": content}]
        system: str | list[Json] = question.system
        caching: Json = {}
        if _NEEDS_BREAKPOINT.search(model):
            explicit = {"mode": "explicit"}
            system = [{"type": "text", "text": system, "prompt_cache_breakpoint": explicit}]
            caching = {"prompt_cache_options": explicit}
        elif model.startswith("anthropic/"):  # Through OpenRouter.
            system = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
        return {
            "model": model,
            **caching,
            "max_completion_tokens": MAX_OUTPUT_TOKENS,
            "messages": [
                {"role": "system", "content": system},
                {"role": "user", "content": content},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": question.schema},
            },
        }

    async def send(self, request: Json) -> httpx2.Response:
        if self._client is None:
            self._client = openai.AsyncOpenAI(
                api_key=self._key or "none", base_url=self.url, max_retries=0, timeout=None
            )
        try:
            return await self._client.post(
                "/chat/completions", body=request, cast_to=httpx2.Response
            )
        except openai.APIStatusError as error:
            return error.response
        except openai.APIConnectionError as error:
            raise unreachable(error) from None

    def read(self, body: str) -> Reply:
        completion, tokens = _Completion.model_validate_json(body), None
        if usage := completion.usage:
            details = usage.prompt_tokens_details or _Details()
            read = min(details.cached_tokens or 0, usage.prompt_tokens)
            written = min(details.cache_write_tokens or 0, usage.prompt_tokens - read)
            # Gemini bills thinking as output, and counts it only in the total.
            output = max(usage.completion_tokens, (usage.total_tokens or 0) - usage.prompt_tokens)
            tokens = Tokens(usage.prompt_tokens, output, read, written)
        choice = completion.choices[0]
        fault = _FAULTS.get(choice.finish_reason or "")
        if choice.message.refusal:
            fault = declined(choice.message.refusal)
        broke_off = choice.finish_reason == "error"
        return Reply(choice.message.content or "", fault, tokens, completion.model, broke_off)

    async def aclose(self) -> None:
        if self._client:
            await self._client.close()
