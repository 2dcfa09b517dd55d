"""Randomised and patched cartridges, which are recognised by their code."""

import json
import struct
import zlib

import pytest
from typer.testing import CliRunner

import clankie
from clankie.body.local import LocalBody
from clankie.cli import app
from staging import TABLES, addresses, spot

ROM = 0x0800_0000
FREE = 0xF0_0000


def described(tmp_path, image, *flags):
    (tmp_path / "game.gba").write_bytes(image)
    result = CliRunner().invoke(app, ["rom", str(tmp_path / "game.gba"), *flags])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout) if flags else " ".join(result.stdout.split())


def repoint(image, old, new):
    return image.replace(struct.pack("<I", old), struct.pack("<I", new))


@pytest.fixture(scope="module")
def lookalike():
    """An image of our own making that passes for Emerald: pointers, and bytes that fit marks."""
    image = bytearray(0x90_0000)
    image[:0xC0] = clankie.Emulator().read(ROM, 0xC0)
    image[0xAC:0xB0], image[0xBC] = b"BPEE", 0
    tries = (struct.pack("<II", side, 1) for side in range(4096))
    fitting = {zlib.crc32(start) & 0xFF: start for start in tries}
    at = addresses("emerald")

    def put(address, data):
        image[address - ROM : address - ROM + len(data)] = data

    pointers = []
    for name, cell in map(str.split, (TABLES / "emerald.txt").read_text().splitlines()[1:]):
        parts = [*cell.rstrip("?").split("/"), "", ""]
        value, holder, mark = (int(part, 16) if part else None for part in parts[:3])
        if name.startswith("map:"):
            group, entry = 0x0880_0000 + 4 * (value & 0xFF00), 0x0881_0000 + 16 * value
            put(at["gMapGroups"] + 4 * (value >> 8), struct.pack("<I", group))
            put(group + 4 * (value & 0xFF), struct.pack("<I", entry))
            put(entry, struct.pack("<I", entry + 4) + fitting[mark])
        elif holder:
            pointers.append((ROM + holder, value | (mark is not None)))
        if mark is not None and value >= ROM:
            pointers.append((value, mark))
    for address, value in sorted(pointers, reverse=True):
        if value >= 256:
            put(address, struct.pack("<I", value))
    for address, mark in sorted(pointers, reverse=True):
        if mark < 256:
            # A short function's first bytes run into its pointers, or into the next function.
            rest = bytes(image[address - ROM + 2 : address - ROM + 8])
            starts = (struct.pack("<H", start) for start in range(1 << 16))
            put(address, next(s for s in starts if zlib.crc32(s + rest) & 0xFF == mark))
    for row in range(18):
        put(at["gItems"] + 44 * row + 14, struct.pack("<H", row))
        for table, size in (("gSpeciesNames", 11), ("gMoveNames", 13), ("gTypeNames", 7)):
            put(at[table] + size * row, b"\xbb\xff")
    return bytes(image)


def test_the_base_is_named(lookalike, tmp_path):
    told = described(tmp_path, lookalike, "--json")
    assert (told["game"], told["modified"], told["whyUndecoded"]) == ("emerald", True, None)
    assert told["base"] == "Pokémon Emerald (US)"
    assert "Pokémon Emerald (US), modified" in described(tmp_path, lookalike)


def test_a_rewritten_header_hides_nothing(lookalike):
    image = lookalike[:0xAC] + b"HACK" + lookalike[0xB0:]
    assert LocalBody(image).identity.game == "emerald"


def test_each_has_a_journey_of_its_own(lookalike):
    one, other = (LocalBody(lookalike + tail).identity for tail in (b"1234", b"5678"))
    assert one.environment_id.startswith("gba-")
    assert one.journey_id != other.journey_id


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda image, at: image[:0x9000] + bytes(4) + image[0x9000:], "code has moved"),
        (lambda image, at: repoint(image, at["CB2_Overworld"] | 1, ROM + 1), "CB2_Overworld"),
        (lambda image, at: repoint(image, at["gPlayerParty"], 0x0203_F000), "gPlayerParty"),
        (lambda image, at: repoint(image, at["gSpeciesInfo"], 0), "table gSpeciesInfo"),
        (lambda image, at: repoint(image, at["gMoveNames"], at["gMoveNames"] + 2), "layout"),
        (lambda image, at: repoint(image, at["gMapGroups"], ROM + 0x70_0000), "other maps"),
    ],
    ids=["shifted", "callback", "variable", "table", "layout", "maps"],
)
def test_what_has_moved_is_never_decoded(lookalike, tmp_path, change, cause):
    image = change(lookalike, addresses("emerald"))
    told = described(tmp_path, image)
    assert all(words in told for words in ("nothing: it runs", "Emerald", cause, "--symbols"))
    assert clankie.open(image).advance_dialog().refusal.code == "semantic_state_unavailable"


def test_a_release_without_a_record_is_told_apart(tmp_path):
    image = bytearray(clankie.Emulator().read(ROM, 0x1000))
    image[0xAC:0xB0] = b"HOME"
    assert described(tmp_path, image, "--json")["whyUndecoded"] is None
    image[0xAC:0xB0] = b"BPEJ"
    assert "language or revision is not known" in described(tmp_path, image)


class TestRealGames:
    def test_a_moved_table_is_followed(self, rom, guided):
        image, old = bytearray(rom("firered").read_bytes()), addresses("firered")["gSpeciesNames"]
        names = slice(old - ROM, old - ROM + 11 * 412)
        image[FREE : FREE + 11 * 412] = b"\xd4\xbf\xbe\xff".ljust(11, b"\0") * 412
        image[names] = bytes(11 * 412)
        game = clankie.open(bytes(repoint(image, old, ROM + FREE)), seed=1)
        seen = guided(game, lambda seen: seen.free and seen.party.members).observe()
        assert spot(seen)[0] == "pallet-town/professor-oaks-lab"
        assert seen.party.members[0].species == "ZED"

    @pytest.mark.parametrize("name", ["firered", "emerald"])
    @pytest.mark.parametrize("number", range(1, 6))
    def test_the_randomizers_cartridges_are_recognised(self, rom, name, number):
        identity = LocalBody(rom(f"random/{name}_{number}")).identity
        assert (identity.game, identity.title[-10:]) == (name, ", modified")

    def test_another_revision_is_known_under_a_false_header(self, rom):
        image = bytearray(rom("firered_rev1").read_bytes())
        image[0xBC] = 0
        assert LocalBody(bytes(image)).identity.base == "Pokémon FireRed 1.1 (US)"
