"""Observations, reports and a scripted body, for situations that are set up exactly."""

import json

import numpy as np

from clankie.body import ActionOutcome, Body, Identity, Snapshot
from clankie.body.frames import Still
from clankie.contracts import Observation
from clankie.contracts.results import Report

STEPS = {"north": (0, -1), "south": (0, 1), "west": (-1, 0), "east": (1, 0)}
# Stop reasons and refusal codes that no local game gives.
HOSTED_ONLY = {
    "body_replaced",
    "contact_lost",
    "unconfirmed",
    "action_not_offered",
    "world_refused",
}
ROOM = ["#####", "#..~#", "#...#", "#####"]


def world(x=1, y=1, facing="south", map_id="home", people=(), warps=()):
    def neighbour(direction):
        dx, dy = STEPS[direction]
        return {"x": x + dx, "y": y + dy, "passable": ROOM[y + dy][x + dx] == "."}

    return {
        "position": {"mapId": map_id, "x": x, "y": y},
        "place": map_id.upper(),
        "facing": facing,
        "mapSize": {"width": 5, "height": 4},
        "surroundings": {way: neighbour(way) for way in STEPS} | {"ahead": neighbour(facing)},
        "minimap": {"topLeft": {"x": 0, "y": 0}, "rows": ROOM},
        "occupants": [person(*at) for at in people],
        "exits": {"warps": list(warps), "connections": []},
    }


def person(x, y):
    return {"localId": 1, "graphicsId": 1, "name": "baker", "x": x, "y": y}


def menu(menu_id="yes-no", labels=("YES", "NO"), cursor=0):
    entries = [{"id": label.lower(), "label": label} for label in labels]
    return {"menuId": menu_id, "cursor": cursor, "entries": entries}


def move(name, power=40, pp=10):
    return {"moveId": 1, "name": name, "type": "IRON", "power": power, "pp": pp, "maxPp": 10}


def member(slot=0, name="COG", hp=20):
    health = {"currentHp": hp, "maxHp": 20, "status": "healthy" if hp else "fainted"}
    kind = {"speciesId": 1, "species": name, "nickname": name, "types": ["IRON"]}
    return {"slot": slot, "level": 5, "moves": [move("BONK")], **health, **kind}


def battle(percent=100, phase="awaiting_input", kind="wild", moves=None):
    opponent = {"speciesId": 2, "species": "MITE", "level": 3, "status": "healthy"}
    return {
        "kind": kind,
        "phase": phase,
        "opponent": {**opponent, "hpPercent": percent, "types": ["DUST"]},
        "activePartySlot": 0,
        "moves": moves or [move("BONK")],
    }


def seen(mode="overworld", ready=None, text=None, **parts):
    if ready is None:
        ready = mode == "overworld" or "menu" in parts
    scene = {"mode": mode, "inputReady": ready, "waitingForDialogAdvance": mode == "dialog"}
    dialog = text and {"lines": [text]}
    return Observation.model_validate({"frame": 0, "scene": scene, "dialog": dialog, **parts})


def free(*args, **options):
    return seen(overworld=world(*args, **options))


def report(stop=None, status="completed", **facts):
    return Report.model_validate({"status": status, "stop_reason": stop, **facts})


def refused(code, reason="it cannot be"):
    return report(status="rejected", refusal={"code": code, "reason": reason})


def sight(observation, shade=0):
    picture = Still(f"{shade:016x}", np.full((160, 240, 3), shade, np.uint8))
    return Snapshot(observation, picture, {"body": "local"})


class ScriptedBody(Body):
    """Answers actions with `(report, observation)` pairs in order, and then with the last."""

    identity = Identity("local", "practice", "Script", ("key", "complete"), "script", "local:x", {})

    def __init__(self, start, *script):
        self.sight = sight(start)
        self.script = list(script) or [(report(frames_spent=1), start)]
        self.actions = []

    async def observe(self):
        return self.sight

    async def act(self, action, seen):
        self.actions.append(action)
        answer, after = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        before, self.sight = self.sight, sight(after)
        return ActionOutcome(answer, before, self.sight)


class Says:
    """A mind that gives these answers in order, and then the last. Exceptions are raised."""

    def __init__(self, *answers):
        self.answers = list(answers)
        self.views = []

    def decide(self, view):
        self.views.append(view)
        answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        if isinstance(answer, BaseException):
            raise answer
        return answer


def read_journal(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]
