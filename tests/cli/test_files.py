"""Users' files on the command line."""

import json
import sys

import pytest

from clankie import Emulator
from clankie.cli import main
from clankie.emulator import PRACTICE_CARTRIDGE
from forms import as_png, patched, zipped

PRACTICE = PRACTICE_CARTRIDGE.read_bytes()


@pytest.fixture
def clankie(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HOME", str(tmp_path))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["clankie", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code or 0, *capsys.readouterr()

    return run


def test_one_archive_can_hold_the_cartridge_the_state_and_the_save(clankie, tmp_path):
    emulator = Emulator()
    emulator.run(100)
    files = {"a.AGB": PRACTICE.rstrip(b"\0"), "a.ss1": as_png(emulator), "a.srm": bytes(0x8010)}
    (tmp_path / "my é.zip").write_bytes(zipped(files))
    (tmp_path / "clean").write_bytes(emulator.save_state())
    runs = [
        clankie("play", "--turns=3", "--seed=1", "--json", *given)
        for given in (
            ["~/my é.zip", "--state=~/my é.zip", "--save=~/my é.zip"],
            ["--state=~/clean"],
        )
    ]
    zip_run, clean_run = ((status, json.loads(out)["frameDigest"]) for status, out, _ in runs)
    assert zip_run == clean_run == (0, clean_run[1])


@pytest.mark.parametrize(
    ("option", "make", "cause"),
    [
        ("--", lambda: b"", "not a Game Boy Advance cartridge: it is empty"),
        ("--", lambda: PRACTICE[:5000], "the practice cartridge cut short, with 5000 bytes"),
        ("--", lambda: bytes(0x104) + b"\xce\xed\x66\x66", "for the original Game Boy"),
        ("--", lambda: bytes(0x15C) + b"\x56\xcf", "for the DS"),
        ("--", lambda: zipped({"a\n.gba": b"", "\x1b.gba": b""}), "unpack one"),
        ("--state", lambda: as_png(Emulator())[:-20], "not a usable state: it is cut short"),
        ("--state", lambda: as_png(Emulator(patched(PRACTICE, 0xA0, 1))), "another cartridge"),
        ("--state", lambda: as_png(Emulator(patched(PRACTICE, 0x1000, 1))), "another revision"),
        ("--save", lambda: b"", "not a usable save file: it is empty"),
        ("--save", lambda: bytes(1000), "1000 bytes"),
    ],
)
def test_a_file_that_cannot_work_is_one_line_and_status_2(option, make, cause, clankie, tmp_path):
    (tmp_path / "my file").write_bytes(make())
    status, out, errors = clankie("play", option, "~/my file")
    [line] = errors.splitlines()
    assert (status, out) == (2, "")
    assert "my file" in line
    assert cause in line
