"""A model as the player, and a model as the player's voice."""

from functools import cache

from clankie.contracts import Decision, Speech, View
from clankie.contracts.parsing import parse_decision
from clankie.contracts.speech import Moment
from clankie.errors import ClankieError, InvalidAnswerError
from clankie.minds.llm import prompt, schema
from clankie.minds.llm.model import Model
from clankie.minds.llm.provider import Json, Question
from clankie.minds.picture import labelled_png


class ModelMind:
    def __init__(self, model: Model, sight: prompt.Sight, wording: str) -> None:
        self.take_usage = model.take_usage
        self._model = model
        self._sight = sight
        self._wording = wording

    async def decide(self, view: View) -> Decision:
        question = Question(
            *_standing(self._wording, self._sight, view.actions),
            prompt.view_text(view, self._sight),
            None if self._sight == "text" else labelled_png(view),
        )
        label = {"turn": view.turn, "role": "mind"}
        answer = _given(await self._model.ask(question, label, schema.DECISION_LIMITS))
        if isinstance(action := answer.get("action"), dict):
            answer["action"] = action = _given(action)
            # Anthropic does not guarantee the case of an enum's values.
            if isinstance(kind := action.get("kind"), str):
                action["kind"] = kind.lower()
        elif "kind" not in answer:
            raise InvalidAnswerError('the answer needs an "action": an object with a "kind"')
        try:
            return parse_decision(answer)
        except ClankieError as error:
            raise InvalidAnswerError(str(error)) from None


class ModelVoice:
    def __init__(self, model: Model, sight: prompt.Sight) -> None:
        self.take_usage = model.take_usage
        self._model = model
        self._sight = sight

    async def comment(self, moment: Moment) -> Speech:
        """It never waits to try again, as the game would wait with it."""
        png = None if self._sight == "text" else moment.frame_png
        question = Question(prompt.VOICE, schema.speech_schema(), prompt.moment_text(moment), png)
        label = {"turn": moment.turn, "role": "voice"}
        return Speech(**await self._model.ask(question, label, schema.SPEECH_LIMITS, patient=False))


@cache
def _standing(wording: str, sight: prompt.Sight, kinds: tuple[str, ...]) -> tuple[str, Json]:
    return prompt.instructions(wording, sight, kinds), schema.decision_schema(kinds)


def _given(fields: Json) -> Json:
    """A strict schema has no way to leave a field out but null."""
    return {name: value for name, value in fields.items() if value is not None}
