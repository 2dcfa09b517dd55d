import base64
import io
import json
import re
from dataclasses import replace

import anthropic
import jsonschema
import numpy as np
import pytest
from PIL import Image

import clankie
from builders import menu, seen
from clankie.contracts import PastTurn
from clankie.contracts.actions import ALL_ACTIONS
from clankie.minds.llm import prompt, schema
from clankie.minds.picture import MARGIN, labelled_png
from model_server import decision

SCHEMAS = [schema.decision_schema(ALL_ACTIONS), schema.speech_schema()]


def nodes(node, depth=0):
    depth += node.get("type") == "object"
    yield node, depth
    for child in (*node.get("properties", {}).values(), *node.get("anyOf", ())):
        yield from nodes(child, depth)


@pytest.mark.parametrize("sent", SCHEMAS)
def test_schemas_keep_within_both_providers_limits(sent):
    """Anthropic: "Structured outputs schema rules". OpenAI: "Supported schemas"."""
    jsonschema.Draft202012Validator.check_schema(sent)
    every = [node for node, _ in nodes(sent)]
    objects = [node for node in every if node.get("type") == "object"]
    names = [name for node in objects for name in node["properties"]]
    values = [value for node in every for value in node.get("enum", ())]
    assert sent["type"] == "object"
    for node in every:
        allowed = {"type", "enum", "properties", "required", "additionalProperties"}
        assert node.keys() == {"anyOf"} or node.keys() <= allowed
    for node in objects:
        assert (node["required"], node["additionalProperties"]) == (list(node["properties"]), False)
    # Anthropic's SDK moves whatever its API does not support into a description.
    assert "description" not in json.dumps(anthropic.transform_schema(sent))
    assert sum("anyOf" in node for node in every) <= 16
    assert max(depth for _, depth in nodes(sent)) <= 10
    assert len(names) <= 5000
    assert len(values) <= 1000
    assert len("".join(names + values)) <= 120_000


def test_the_schema_and_the_prompt_offer_just_the_runs_actions(play, server):
    for number, rewind in enumerate((True, False)):
        play(rewind=rewind)
        offered = [k for k in ALL_ACTIONS if rewind or not re.search("checkpoint|restart", k)]
        options = server.schema(number)["properties"]["action"]["anyOf"]
        assert [option["properties"]["kind"]["enum"][0] for option in options] == offered
        assert [k for k in ALL_ACTIONS if f"\n- {k}: " in server.system(number)] == offered
    given = {"item": "Potion", "readOn": False} | dict.fromkeys(["slot", "forget", "move"])
    blank = {"then": "", "persist": False, "recall": "", "map": ""}
    note = {"name": "", "text": "", "pin": "none"}
    jsonschema.validate(decision("use_item", given, note=note, **blank), server.schema(1))


def test_the_standing_part_comes_first_and_never_changes(play, server):
    play(decision("advance_dialog"), turns=2, task="press START")
    assert server.text(0) != server.text(1)
    assert "press START" in server.text(0)
    assert (server.system(0), server.schema(0)) == (server.system(1), server.schema(1))
    assert len(server.system(0)) < 7000
    if server.provider == "anthropic":
        assert server.requests[0]["system"][0]["cache_control"] == {"type": "ephemeral"}


@pytest.mark.parametrize("sight", ["both", "text", "picture"])
def test_sight_chooses_what_is_shown(play, server, sight):
    play(sight=sight)
    assert ("scene: " in server.text(0)) == (sight != "picture")
    found = re.findall(r"iVBOR[\w+/=]+", json.dumps(server.requests[0]))
    sizes = [Image.open(io.BytesIO(base64.b64decode(png))).size for png in found]
    assert sizes == [(720, 480)] * (sight != "text")


def test_a_prompt_file_replaces_the_wording_and_keeps_the_actions(play, server, tmp_path):
    (path := tmp_path / "prompt.txt").write_text("Joue {vite}, héros.\r\n", encoding="utf-16")
    play(prompt=path)
    assert server.system(0).startswith("Joue {vite}, héros.\n\n")
    assert "You are playing" not in server.system(0)
    assert "- walk_to: " in server.system(0)
    path.write_text(" \n")
    with pytest.raises(clankie.ClankieError, match="is empty"):
        play(prompt=path)


def test_a_turns_text_is_bounded_whatever_the_game_holds():
    view, huge = clankie.open().view(), "x" * 100_000
    history = tuple(PastTurn(n, "accepted", f"read {huge}; stopped at {n}") for n in range(8))
    signals = view.signals.model_copy(update={"verified_interactions": (huge,) * 32})
    flooded = seen("menu", text=huge, menu=menu(labels=["ITEM"] * 5000))
    view = replace(view, observation=flooded, history=history, signals=signals, interjection="hi")
    text = prompt.view_text(view, "both")
    assert len(text) <= prompt.MAX_VIEW_CHARACTERS
    assert all(f"; stopped at {n}\n" in text for n in range(8))
    assert text.startswith("turn 0\nscene: menu")
    assert text.endswith('says: "hi"')
    assert "characters cut" in text


def test_the_last_transcript_comes_whole():
    history = tuple(PastTurn(n, "accepted", str(n) * 6000) for n in range(8))
    text = prompt.view_text(replace(clankie.open().view(), history=history), "both")
    assert "7" * 6000 in text
    assert "6" * 600 not in text


def test_the_labels_leave_the_frame_whole_and_follow_the_player():
    game = clankie.open()
    game.advance_dialog(), game.select("start"), game.advance_dialog(), game.enter_text("Ada")

    def top_labels():
        sheet = np.asarray(Image.open(io.BytesIO(labelled_png(game.view()))))
        assert (sheet[MARGIN::3, MARGIN::3] == game.emulator.screen).all()
        return sheet[:MARGIN, MARGIN:, 0]

    before = top_labels()
    game.walk_to(game.observe().overworld.position.x + 1, 4)
    assert before.any()
    assert (top_labels()[:, :-48] == before[:, 48:]).all()
