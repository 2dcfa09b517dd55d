"""The tools: one for each action, the queries, and the six of the original Clankie."""

import base64
import hashlib
import json
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Self, TypeVar

from mcp.types import CallToolResult, ContentBlock, ImageContent, TextContent
from pydantic import Field

from clankie.contracts import (
    Decision,
    LoadCheckpoint,
    Mode,
    Note,
    SaveCheckpoint,
    Status,
    View,
    actions,
)
from clankie.contracts.base import Request, as_tool
from clankie.contracts.notes import notebook_lines
from clankie.contracts.parsing import parse_action, reading_on
from clankie.emulator import WORK_RAM
from clankie.errors import ClankieError
from clankie.journal.lines import KINDS
from clankie.journal.records import Turn
from clankie.mcp.driven import Driver
from clankie.minds.picture import labelled_png

Arguments = dict[str, Any]
R = TypeVar("R", bound=Request)

_Kind = Literal[
    "scene",
    "overworld",
    "battle",
    "dialog",
    "menu",
    "party",
    "inventory",
    "danger",
    "frame_reference",
]
_PICTURE = {
    "type": "boolean",
    "description": "Also return the screen. Left out, it comes only if the screen is not decoded.",
}


@dataclass(frozen=True, slots=True)
class Tool:
    """`call` raises `ClankieError` for what the client should be told as an error."""

    name: str
    description: str
    schema: dict[str, Any]
    call: Callable[[Arguments], Awaitable[CallToolResult]]
    read_only: bool = False

    @classmethod
    def of(
        cls,
        name: str,
        form: type[R],
        call: Callable[[R], Awaitable[CallToolResult]],
        *,
        read_only: bool = False,
    ) -> Self:
        """A tool whose description and parameters are those of a model."""
        _, description, schema = as_tool(name, form).values()
        return cls(name, description, schema, lambda given: call(form(**given)), read_only)


def answer(text: str, png: bytes | None = None, data: Arguments | None = None) -> CallToolResult:
    content: list[ContentBlock] = [TextContent(type="text", text=text)]
    if png:
        encoded = base64.b64encode(png).decode()
        content.append(ImageContent(type="image", data=encoded, mime_type="image/png"))
    return CallToolResult(content=content, structured_content=data)


class Observe(Request):
    """See the game as it is now. No time passes. Every action also returns this."""

    picture: bool = True
    """Also return the screen, with tile coordinates along its edges."""


class Map(Request):
    """All that has been seen of a place, and which exits can be reached. No time passes."""

    place: actions.Name | None = None
    """A map id or a place's name. Left out: where you are."""


class Recall(Request):
    """Search your notes, and all that was met in this game so far. No time passes."""

    query: actions.Name
    """Words. `note`, `place`, `barred`, `said` and `story` each find one kind of line."""


class Boxes(Request):
    """List the Pokémon in the PC. No time passes."""


class ObserveKind(Request):
    """For programs: the decoded state as a JSON array, and the screen. Models use observe."""

    kind: _Kind | None = None
    """Left out: all that apply, but for the last two."""


class StartAction(Request):
    """For programs: run any action, with its result as JSON. Models use the action's own tool."""

    action: Arguments
    """`kind` is the name of an action's tool, and the other keys are its parameters."""


class Pause(Request):
    """Refuse every action but saving, until gba_emulator_resume."""

    reason: str = Field(min_length=1, max_length=512)


class Resume(Request):
    """Take actions again after gba_emulator_pause."""


def game_tools(session: Driver, offered: tuple[str, ...], read_on: bool = False) -> Iterator[Tool]:
    calls = _Calls(session, read_on)
    yield Tool.of("observe", Observe, calls.observe, read_only=True)
    yield Tool.of("map", Map, calls.map, read_only=True)
    yield Tool.of("boxes", Boxes, calls.boxes, read_only=True)
    yield Tool.of("recall", Recall, calls.recall, read_only=True)
    yield Tool.of("note", Note, calls.note)
    for tool in actions.tools(offered):
        schema = tool["input_schema"]
        if "readOn" in schema["properties"]:
            schema["properties"]["readOn"]["default"] = read_on
        schema["properties"]["picture"] = _PICTURE
        yield Tool(tool["name"], tool["description"], schema, partial(calls.act, tool["name"]))
    yield Tool.of("gba_emulator_observe", ObserveKind, calls.observe_kind, read_only=True)
    yield Tool.of("gba_emulator_start_action", StartAction, calls.start_action)
    yield Tool.of("gba_emulator_pause", Pause, calls.pause)
    yield Tool.of("gba_emulator_resume", Resume, calls.resume)
    for name, form in (("save_state", SaveCheckpoint), ("load_state", LoadCheckpoint)):
        (tool,) = actions.tools([form.model_fields["kind"].default])
        if (kind := tool["name"]) in offered:
            description, schema = f"Another name for {kind}.", tool["input_schema"]
            yield Tool(f"gba_emulator_{name}", description, schema, partial(calls.act, kind))


class _Calls:
    """Some clients show a model only a result's JSON, so the tools for models return none."""

    def __init__(self, session: Driver, read_on: bool) -> None:
        self._session = session
        self._read_on = read_on

    async def observe(self, given: Observe) -> CallToolResult:
        view = await self._session.look()
        task = f"\nyour task: {view.task}" if view.task else ""
        return answer(_scene(view) + task, labelled_png(view) if given.picture else None)

    async def recall(self, given: Recall) -> CallToolResult:
        return answer((await self._session.look()).recall(given.query))

    async def note(self, given: Note) -> CallToolResult:
        await self._session.look()
        self._session.playthrough.memory.write([given])
        return answer("written" if given.text.strip() else "the notebook has no such note now")

    async def map(self, given: Map) -> CallToolResult:
        return answer(str((await self._session.look()).map(given.place)))

    async def boxes(self, _: Boxes) -> CallToolResult:
        await self._session.look()
        if (stored := self._session.playthrough.body.boxes()) is None:
            raise ClankieError("no boxes can be read in this game now")
        lines = (f"box {it.box + 1}: {it.nickname}, {it.species} Lv{it.level}" for it in stored)
        return answer("\n".join(lines) or "the boxes are empty")

    async def act(self, kind: str, given: Arguments) -> CallToolResult:
        if not isinstance(picture := given.pop("picture", None), bool | None):
            raise ClankieError(f"picture is true or false, not {picture!r:.80}")
        action = {**given, "kind": kind}
        turn, view = await self._take(reading_on(action) if self._read_on else action)
        if picture is None:
            picture = view.observation.scene.mode is Mode.UNKNOWN
        return answer(_account(turn, view), labelled_png(view) if picture else None)

    async def observe_kind(self, given: ObserveKind) -> CallToolResult:
        view = await self._session.look()
        parts = view.observation.model_dump(mode="json")
        found = [
            {"kind": kind, "frame": parts["frame"], "data": parts[part]}
            for part, kind in KINDS.items()
            if parts[part] is not None and given.kind in (None, kind)
        ]
        if given.kind in ("danger", "frame_reference"):
            data = _danger(view) if given.kind == "danger" else self._frame_reference(view)
            found = [{"kind": given.kind, "frame": parts["frame"], "data": data}]
        return answer(json.dumps(found, ensure_ascii=False), view.frame_png)

    def _frame_reference(self, view: View) -> Arguments:
        picture = hashlib.sha256(view.frame_png or b"").hexdigest()
        emulator = self._session.playthrough.body.emulator
        ram = emulator and b"".join(emulator.read(*region) for region in WORK_RAM)
        return {
            "artifactId": picture,
            "uri": f"artifact://clankie/frames/{picture}",
            "framebufferSha256": picture,
            "ramStateSha256": hashlib.sha256(ram).hexdigest() if ram else None,
            "summary": f"the PNG of frame {view.observation.frame}, which comes with this answer",
        }

    async def start_action(self, given: StartAction) -> CallToolResult:
        turn, view = await self._take(given.action)
        report = turn.attempt.report.model_dump(mode="json") if turn.attempt else {}
        report.pop("input", None)
        seen = view.observation.model_dump(mode="json")
        result = {**report, "effect": turn.past.effect, "observation": seen}
        world = seen["overworld"] or {}
        if refusal := report.get("refusal"):
            result |= {"errorCode": refusal["code"], "message": refusal["reason"]}
        else:
            result["outcome"] = {"frame": seen["frame"], "mode": seen["scene"]["mode"]}
            result["outcome"] |= {key: world[key] for key in ("position", "facing") if world}
        return answer(json.dumps(result, ensure_ascii=False), data=result)

    async def pause(self, given: Pause) -> CallToolResult:
        self._session.playthrough.lifecycle.session.pause(given.reason)
        return answer("paused: actions are refused until gba_emulator_resume")

    async def resume(self, _: Resume) -> CallToolResult:
        session = self._session.playthrough.lifecycle.session
        was = session.paused
        session.resume()
        return answer("resumed" if was else "the game was not paused")

    async def _take(self, action: Arguments) -> tuple[Turn, View]:
        return await self._session.act(Decision(action=parse_action(action)))


def _danger(view: View) -> Arguments:
    certain = view.observation.scene.mode is not Mode.UNKNOWN
    return {
        "severity": "low",
        "code": "policy_boundary" if certain else "uncertain_state",
        "summary": "the screen is decoded" if certain else "the screen is not decoded",
        "stateCertain": certain,
    }


def _account(turn: Turn, view: View) -> str:
    past = turn.past
    unfinished = " (incomplete)" if past.status is Status.INCOMPLETE else ""
    return f"turn {past.turn}{unfinished}: {past.effect}\n\n{_scene(view)}"


def _scene(view: View) -> str:
    lines = [str(view.observation)]
    if view.replaced:
        lines.append("warning: the game was replaced or taken over since your last view")
    lines += notebook_lines(view.notebook, view.notes_dropped, view.observation.overworld)
    lines += (f"warning: {warning}" for warning in view.signals.warnings())
    return "\n".join(lines)
