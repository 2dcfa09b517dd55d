"""Tries an installed Clankie. What it prints must be the same on every platform."""

import json
import os
import subprocess
import sysconfig
import tempfile
from importlib.metadata import distribution
from pathlib import Path

import clankie


def command(name: str, *arguments: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.check_output(
            [Path(sysconfig.get_path("scripts"), name), *arguments],
            cwd=folder,
            env={**os.environ, "XDG_STATE_HOME": folder},
            timeout=300,
        )


installed = {file.name for file in distribution("clankie").files or ()}
assert installed >= {"LICENSE", "LICENSE-MPL", "LICENSE-THIRD-PARTY"}, "a notice is missing"
assert b"serve" in command("clankie-host", "--help")

for speed in ("turbo", "accurate"):
    run = json.loads(command("clankie", "play", "--seed", "1", "--speed", speed, "--json"))
    assert run["milestones"][-1] == "complete", run
    print(speed, run["turns"], run["frames"], run["frameDigest"])

emulator, restored = clankie.Emulator(speed="accurate"), clankie.Emulator(speed="accurate")
emulator.run(120)
restored.load_state(emulator.save_state())
for each in (emulator, restored):
    each.run(60, "a")
assert emulator.state_digest() == restored.state_digest()
assert emulator.screen.shape == (160, 240, 3)
assert emulator.audio().any()
print("state", emulator.state_digest())
