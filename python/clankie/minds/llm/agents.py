"""A model as the player, and a model as the player's voice."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from clankie.contracts import Decision, Note, Speech, View
from clankie.contracts.notes import HERE
from clankie.contracts.parsing import parse_decision, reading_on
from clankie.contracts.speech import Moment
from clankie.errors import ClankieError, InvalidAnswerError
from clankie.minds.llm import prompt, schema
from clankie.minds.llm.model import Model
from clankie.minds.llm.plan import Plan, read_steps
from clankie.minds.llm.provider import Json, Question
from clankie.minds.picture import labelled_png


class ModelMind:
    def __init__(self, model: Model, sight: prompt.Sight, wording: str) -> None:
        self.take_usage = model.take_usage
        self._model = model
        self._sight = sight
        self._wording = wording
        self._plan: Plan | None = None
        self._queries: dict[str, str] = {}
        self._faults: list[str] = []

    async def decide(self, view: View) -> Decision:
        if self._plan and (step := self._plan.next(view)):
            return Decision(action=step)
        if self._plan and self._plan.stopped:
            self._faults.append(f"of your plan, {self._plan.stopped}")
        self._plan = None
        question = Question(
            *_standing(self._wording, self._sight, view.actions),
            prompt.view_text(view, self._sight, [*self._faults, *self._looked_up(view)]),
            None if self._sight == "text" else labelled_png(view),
        )
        label = {"turn": view.turn, "role": "mind"}
        answer = _given(await self._model.ask(question, label, schema.DECISION_LIMITS))
        self._faults = []
        self._queries = {k: str(text) for k in ("recall", "map") if (text := answer.pop(k, ""))}
        then, persist, note = (answer.pop(key, None) for key in ("then", "persist", "note"))
        decision = _decision(answer)
        # A fault in these costs only itself: the action still runs.
        with self._excusing("plan was not followed"):
            steps = read_steps(str(then or ""))
            self._plan = Plan(decision.action, view, steps, persist=persist is True)
        if isinstance(note, dict) and note.get("name"):
            with self._excusing("note was not written"):
                return decision.model_copy(update={"notebook": (_note(note, view),)})
        return decision

    def _looked_up(self, view: View) -> Iterator[str]:
        if query := self._queries.get("recall"):
            yield f"you recall:\n{view.recall(query)}"
        if place := self._queries.get("map"):
            try:
                if self._sight == "picture":
                    raise ClankieError("this run shows no decoded scene")
                yield f"the map that you asked for:\n{view.map(None if place == HERE else place)}"
            except ClankieError as error:
                yield f"there is no map: {error}"

    @contextmanager
    def _excusing(self, loss: str) -> Iterator[None]:
        try:
            yield
        except ClankieError as error:
            self._faults.append(f"your {loss}: {error}")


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


def _decision(answer: Json) -> Decision:
    if isinstance(action := answer.get("action"), dict):
        action = _given(action)
        # Anthropic does not guarantee the case of an enum's values.
        if isinstance(kind := action.get("kind"), str):
            action["kind"] = kind.lower()
        answer["action"] = reading_on(action)
    elif "kind" not in answer:
        raise InvalidAnswerError('the answer needs an "action": an object with a "kind"')
    try:
        return parse_decision(answer)
    except ClankieError as error:
        raise InvalidAnswerError(str(error)) from None


def _note(given: Json, view: View) -> Note:
    pin, world = str(given.get("pin")).lower(), view.observation.overworld
    tile = {"x": world.position.x, "y": world.position.y} if world and pin == "tile" else {}
    place = HERE if pin in ("place", "tile") else None
    return Note(name=given["name"], text=given.get("text", ""), place=place, **tile)


def _given(fields: Json) -> Json:
    """A strict schema has no way to leave a field out but null."""
    return {name: value for name, value in fields.items() if value is not None}
