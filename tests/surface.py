"""What the installed Clankie offers, found through its public names alone.

A release keeps its own: `python tests/surface.py > tests/kept/VERSION/surface.json`.
"""

import enum
import inspect
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import get_args

import pydantic
import typer
from typer.testing import CliRunner

import clankie
import clankie.gym
import clankie_host.cli
from clankie.cli import app

REQUIRED = "<required>"
PLAN = '[[runs]]\nmind = "guide"\nturns = 4\nseed = [1, 2]\n'


def parameters(function):
    """A positional parameter has its place, and each has its default."""
    found = {}
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind is each.VAR_KEYWORD:
            for options in get_args(each.annotation):
                found |= {name: {} for name in options.__annotations__}
        elif each.kind is not each.VAR_POSITIONAL:
            default = REQUIRED if each.default is each.empty else repr(each.default)
            found[each.name] = {"default": default if " at 0x" not in default else "<object>"}
            if each.kind is not each.KEYWORD_ONLY:
                found[each.name]["place"] = place
    return found


def members(kind):
    found = {}
    for name in dir(kind):
        owner = next(base for base in kind.__mro__ if name in vars(base))
        if owner.__module__.startswith("clankie") and not name.startswith(("_", "model_")):
            member = getattr(kind, name)
            found[name] = parameters(member) if inspect.isfunction(member) else {}
    return found


def types_in(hint, found):
    """Every model and enum that `hint` leads to, by name."""
    for part in get_args(hint):
        types_in(part, found)
    if not isinstance(hint, type) or hint.__name__ in found:
        return
    if issubclass(hint, enum.Enum):
        found[hint.__name__] = {member.name: member.value for member in hint}
    elif issubclass(hint, pydantic.BaseModel):
        found[hint.__name__] = fields = members(hint)
        for name, field in hint.model_fields.items():
            fields[name] = {"key": field.alias, "words": words(field.annotation)}
            if hint.model_config.get("extra") == "forbid":
                fields[name]["default"] = REQUIRED if field.is_required() else repr(field.default)
            types_in(field.annotation, found)
    elif hasattr(hint, "__dataclass_fields__"):
        found[hint.__name__] = members(hint)
        for field in hint.__dataclass_fields__.values():
            types_in(field.type, found)


def words(hint):
    parts = get_args(hint)
    own = [part for part in parts if type(part) is str]
    return own + [word for part in parts for word in words(part)]


def python():
    names, types = {}, {}
    for module in (clankie, clankie.contracts, clankie.gym):
        for name in module.__all__:
            thing = getattr(module, name)
            types_in(thing, types)
            described = {}
            if inspect.isfunction(thing):
                described = parameters(thing)
            elif isinstance(thing, type) and thing.__name__ not in types:
                described = members(thing)
                if name not in ("Game", "Mind", "ClankieError"):
                    described["__init__"] = parameters(thing.__init__)
            names[f"{module.__name__}.{name}"] = described
    return {"names": names, "types": types}


def flags(command):
    found = {name: flags(inner) for name, inner in getattr(command, "commands", {}).items()}
    arguments = (each for each in command.params if each.param_type_name == "argument")
    for place, each in enumerate(arguments):
        found[f"argument {place}"] = {"default": REQUIRED if each.required else str(each.default)}
    for each in command.params:
        for flag in (*each.opts, *each.secondary_opts) if each.param_type_name == "option" else ():
            found[flag] = {
                "default": REQUIRED if each.required else str(each.default),
                "bare": each.is_flag,
                "words": words(each.type_descriptor.annotation),
            }
    return found


def commands():
    programs = {"clankie": app, "clankie-host": clankie_host.cli.app}
    return {name: flags(typer.main.get_command(program)) for name, program in programs.items()}


def tool_parameters(schema):
    required = schema.get("required", ())
    return {
        name: {
            "default": REQUIRED if name in required else repr(each.get("default")),
            "words": each.get("enum", []),
        }
        for name, each in schema["properties"].items()
    }


def tools():
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "surface", "version": "1"},
    }
    command = [sys.executable, "-m", "clankie", "mcp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(method, **rest):
            line = json.dumps({"jsonrpc": "2.0", "method": method, **rest})
            server.stdin.write(f"{line}\n".encode())
            server.stdin.flush()
            return json.loads(server.stdout.readline())["result"] if "id" in rest else None

        send("initialize", id=1, params=hello)
        send("notifications/initialized")
        served = send("tools/list", id=2)["tools"]
    with clankie.WorldTools("no-world.sock") as world:
        own = [*clankie.open().tools(), *world.tools()]
    return {
        "mcp": {tool["name"]: tool_parameters(tool["inputSchema"]) for tool in served},
        "python": {tool["name"]: tool_parameters(tool["input_schema"]) for tool in own},
    }


def keys(value, found=None):
    """The keys of a JSON value at every depth. A list counts as all of its items."""
    found = {} if found is None else found
    if isinstance(value, dict):
        for key, inner in value.items():
            keys(inner, found.setdefault(key, {}))
    for item in value if isinstance(value, list) else ():
        keys(item, found)
    return found


def outputs():
    def printed(*words):
        result = CliRunner().invoke(app, [*map(str, words), "--json"], catch_exceptions=False)
        return json.loads(result.stdout)

    def lines(path):
        return [json.loads(line) for line in Path(path).read_bytes().splitlines()]

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        places = ("--journal-dir", folder / "runs", "--checkpoint-dir", folder / "saves")
        run = printed("play", "--mind", "guide", "--seed", 1, "--until", "starter", *places)
        (folder / "plan.toml").write_text(PLAN)
        found = {
            "play": run,
            "rom": printed("rom"),
            "bench play --list": printed("bench", "play", "--list"),
            "batch": printed("batch", folder / "plan.toml", "--out", folder / "out", "-j", 1),
            "results.jsonl": lines(folder / "out/results.jsonl"),
            "journal": lines(run["journal"]),
            "events": lines(next((folder / "runs/.events").iterdir())),
            "checkpoint.json": json.loads(next(folder.glob("saves/*/checkpoint.json")).read_text()),
            "journal list": printed("journal", "list", folder / "runs"),
            "journal eval": printed("journal", "eval", run["journal"]),
            "journal replay": printed("journal", "replay", run["journal"]),
        }
    return {name: keys(value) for name, value in found.items()}


PARTS = {part.__name__: part for part in (python, commands, tools, outputs)}

if __name__ == "__main__":
    print(json.dumps({name: part() for name, part in PARTS.items()}, sort_keys=True))
