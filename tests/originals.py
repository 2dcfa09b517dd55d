"""Journal lines in the forms that the original TypeScript Clankie wrote, with made-up play."""

import codecs
import gzip
import json

RUN = "embodiment-0001"
PRESS = {"kind": "button_press", "button": "up", "holdFrames": 16}
WALK = {"kind": "walk_to", "x": 9, "y": 9}
READ = {"kind": "advance_dialog"}


def at(seconds):
    return f"2026-08-19T04:00:{seconds:06.3f}Z"


def header(version=2, **more):
    names = {"runId": RUN, "environmentSessionId": RUN, "scenarioId": "world:pokemon-firered"}
    start = {"startedAt": at(0), "resumedFromCheckpointId": None}
    return {"kind": "header", "schemaVersion": version, **names, **start, **more}


def stage(x=8, mode="overworld", ready=True, waiting=False):
    scene = {"mode": mode, "inputReady": ready, "waitingForDialogAdvance": waiting}
    parts = {"danger": {"severity": "low"}, "scene": scene}
    if x is not None:
        parts["overworld"] = {"position": {"mapId": "town/lab", "x": x, "y": 9}}
    observations = [{"kind": kind, "frame": 5, "data": data} for kind, data in parts.items()]
    return {"observations": observations, "provenance": None}


def turn(number, action=PRESS, *, version=2, before=None, after=None, signals=None, **play):
    texts = ("monologue", "intent", "notes", "objective", "interjection", "reply", "speak")
    decided = {"turn": number, **dict.fromkeys(texts), "speakSuppressed": False, "action": action}
    result = {"outcome": "accepted", "detail": None, "effect": "moved in Café 🎮"}
    line = {"kind": "turn", "schemaVersion": version, "at": at(1), "turn": decided | result | play}
    if version == 2:
        progress = {"distinctTiles": number, "maps": [], "turnsSinceNewTile": number}
        line["evidence"] = {
            "decision": before or stage(),
            "immediatePreAction": action and (before or stage()),
            "postAction": action and (after or stage()),
            "actionResult": None,
            "progressBefore": progress,
            "progressAfter": progress,
            "signals": {"refusedHere": [], "stalledForTurns": None, **(signals or {})},
            "timing": {
                "decisionStartedAt": at(0),
                "decisionSettledAt": at(1.5),
                "actionStartedAt": action and at(2),
                "actionSettledAt": action and at(2.25),
            },
        }
    return line


def rejected(number, action=READ, **more):
    detail = "failed:dialog_not_open:no box"
    return turn(number, action, outcome="rejected_by_adapter", detail=detail, **more)


def summary(turns, version=2, outcome="stopped"):
    counts = {"turnsTaken": turns, "accepted": turns, "durationMs": 9}
    return {"kind": "summary", "schemaVersion": version, "at": at(9), "outcome": outcome, **counts}


def event(kind, run=RUN, **data):
    body = {"sessionId": run, **data}
    return {"type": f"embodiment.session.{kind}", "occurredAt": at(30), "data": body}


def text(*lines):
    """A string among `lines` is taken as it is."""
    return "".join(
        line if isinstance(line, str) else json.dumps(line, ensure_ascii=False) + "\n"
        for line in lines
    )


def forms(clean):
    """A text as people's tools save it."""
    windows = clean.replace("\n", "\r\n")
    return {
        "mark": codecs.BOM_UTF8 + clean.encode(),
        "crlf": windows.encode(),
        "utf-16": windows.encode("utf-16"),
        "utf-16-be": codecs.BOM_UTF16_BE + clean.encode("utf-16-be"),
        "blank lines": ("\n \n" + clean.replace("\n", "\n\t\n")).encode(),
        "no last newline": clean.rstrip().encode(),
        "gzip": gzip.compress(clean.encode()),
        "gzipped utf-16": gzip.compress(clean.encode("utf-16")),
    }


def write(path, *lines):
    path.write_bytes(text(*lines).encode())
    return path
