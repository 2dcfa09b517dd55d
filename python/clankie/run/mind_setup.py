"""A run's mind and voice, and the models behind them."""

import hashlib
import os
import pkgutil
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import orjson

from clankie._support.extras import require
from clankie._support.textfiles import read_text
from clankie.contracts import Mind
from clankie.contracts.speech import Voice
from clankie.errors import ClankieError
from clankie.minds import PROVIDERS, load_mind, load_voice, provider_of
from clankie.run.options import ModelOptions, StrPath, settled

if TYPE_CHECKING:
    from clankie.minds.llm.model import Model

MAX_PROMPT_BYTES = 64 << 10


class MindSetup:
    """Making one checks every option, and sends nothing."""

    def __init__(self, mind: object, seed: int | None, given: ModelOptions) -> None:
        self.models: list[Model] = []
        self.details: dict[str, object] = {}
        """For the journal's header."""
        self._options = options = settled(given)
        self._lead = str(mind if provider_of(mind) else options["voice"])
        self._sight = options["sight"]
        arguments = options["mind_args"]
        if not provider_of(mind):
            self.mind = load_mind(mind, seed, arguments)
        elif arguments:
            raise ClankieError(f"{mind} takes no arguments: a model's are its params")
        else:
            self.mind = self._model_mind(str(mind))
        if arguments:
            self.details["mindArgs"] = {k: _journaled(k, v) for k, v in arguments.items()}
        kind = type(self.mind)
        self.name = mind if isinstance(mind, str) else f"{kind.__module__}:{kind.__qualname__}"
        if options["label"]:
            self.name, self.details["mindLoadedFrom"] = options["label"], self.name
        self.voice: Voice | None = None
        if (voice := options["voice"]) is not None:
            self.voice = self._model_voice(str(voice)) if provider_of(voice) else load_voice(voice)
            self.details["voice"] = voice if isinstance(voice, str) else type(self.voice).__name__

    def require_prices(self) -> None:
        for model in self.models:
            if model.price is None:
                raise ClankieError(
                    f"max_cost cannot be kept: the price of {model.name} at {model.provider.host} "
                    "is not known. State it with --price IN,OUT, or use --max-tokens"
                )

    def record_to(self, write: Callable[[dict[str, Any]], object]) -> None:
        for model in self.models:
            model.record = write

    async def aclose(self) -> None:
        for model in self.models:
            await model.provider.aclose()

    def _model_mind(self, name: str) -> Mind:
        model = self._model(name)
        from clankie.minds.llm import agents, prompt

        path = self._options["prompt"]
        wording = prompt.WORDING if path is None else _read_prompt(path)
        self.details["model"] = {
            "baseUrl": model.provider.url,
            "sight": self._sight,
            "params": model.params,
            "wordingSha256": hashlib.sha256(wording.encode()).hexdigest(),
        }
        return agents.ModelMind(model, self._sight, wording)

    def _model_voice(self, name: str) -> Voice:
        model = self._model(name)
        from clankie.minds.llm.agents import ModelVoice

        return ModelVoice(model, self._sight)

    def _model(self, name: str) -> "Model":
        """The options are the mind's. A voice shares those that hold for it too."""
        provider, _, model = name.partition(":")
        if not (model.strip() and model.isprintable()):
            raise ClankieError(f"name a model, as in {provider}:MODEL")
        require("llm", provider, "genai_prices")
        from clankie.minds.llm.model import Model

        options, same_model = self._options, name == self._lead
        url = options["base_url"] if provider == provider_of(self._lead) else None
        self.models.append(
            Model(
                pkgutil.resolve_name(PROVIDERS[provider])(url),
                model,
                timeout=options["timeout"],
                price=options["price"] if same_model else None,
                params=_params(options["params"]) if same_model else None,
            )
        )
        return self.models[-1]


def _journaled(name: str, value: object) -> object:
    """Journals are passed around, so what is named like a secret stays out."""
    if re.search(r"(^|_)(key|token|secret|password)$", name, re.IGNORECASE):
        return "[hidden]"
    try:
        return orjson.loads(orjson.dumps(value))
    except TypeError:
        return f"<{type(value).__name__}>"


def _read_prompt(path: StrPath) -> str:
    if not (wording := read_text(path, MAX_PROMPT_BYTES)).strip():
        raise ClankieError(f"the prompt {os.fspath(path)!r} is empty")
    if "\0" in wording:
        raise ClankieError(f"the prompt {os.fspath(path)!r} is not text")
    return wording.encode(errors="replace").decode()


def _params(given: object) -> dict[str, Any] | None:
    if given is None:
        return None
    try:
        params = orjson.loads(given if isinstance(given, str) else orjson.dumps(given))
    except (ValueError, TypeError) as error:
        raise ClankieError(f"params must be a JSON object: {error}") from None
    if not isinstance(params, dict):
        raise ClankieError('params must be a JSON object, such as {"temperature": 0}')
    if fixed := params.keys() & {"model", "messages", "stream"}:
        raise ClankieError(f"params cannot set {min(fixed)}")
    return params
