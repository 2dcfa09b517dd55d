import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from builders import read_journal
from model_server import HANG, ModelServer, decision

PLAY = [sys.executable, "-m", "clankie", "play"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


@pytest.fixture
def terminal():
    ends = pty.openpty()
    yield ends
    for end in ends:
        os.close(end)


def test_a_typed_line_reaches_a_thinking_model_and_its_reply_is_printed(terminal):
    with ModelServer("openai") as server:
        server.script = [HANG, decision(reply="Hello \x1b[2J[b]you")]
        options = ["--mind", "openai:m", "--base-url", server.url, "--max-tokens", "100"]
        with subprocess.Popen([*PLAY, *options], stdin=terminal[1], **PIPES) as process:
            while not server.hanging.wait(0.1):
                assert process.poll() is None, process.stderr.read()
            os.write(terminal[0], "héllo\n".encode())
            summary, progress = process.communicate(timeout=120)
    assert 'says: "héllo"' in server.text(1)
    assert r"replies: Hello \x1b[2J[b]you" in progress.partition("0 frame_advance(1)")[2]
    assert "out of tokens (--max-tokens allows more)" in summary
    assert "1,050 tokens, calls with no count: 1, cost unknown" in summary


def test_a_mind_that_asks_at_the_terminal_gets_its_own_answers(terminal, tmp_path):
    (tmp_path / "asker.py").write_text(
        "import sys\n"
        "class Asker:\n"
        "    def decide(self, view):\n"
        "        print('ready', file=sys.stderr, flush=True)\n"
        "        return {'kind': 'button_press', 'button': input()}\n"
    )
    command = [*PLAY, "--mind", "asker:Asker", "--turns", "2", "--json"]
    with subprocess.Popen(command, stdin=terminal[1], cwd=tmp_path, **PIPES) as process:
        for button in b"a\n", b"b\n":
            assert process.stderr.readline() == "ready\n"
            os.write(terminal[0], button)
        run = json.loads(process.communicate(timeout=120)[0])
    turns = read_journal(Path(run["journal"]))[1:-1]
    assert [line["turn"]["action"]["button"] for line in turns] == ["a", "b"]


@pytest.mark.parametrize(("flags", "heard"), [([], []), (["--listen"], ["one", "two"])])
def test_input_that_is_no_terminal_is_read_only_on_request(tmp_path, flags, heard):
    (tmp_path / "idler.py").write_text(
        "import trio\n"
        "class Idler:\n"
        "    async def decide(self, view):\n"
        "        await trio.sleep(0.05)\n"
        "        return {'kind': 'flee'}\n"
    )
    (tmp_path / "lines").write_text("one\n\ntwo")
    command = [*PLAY, "--mind", "idler:Idler", "--turns", "8", "--json", *flags]
    with (tmp_path / "lines").open() as lines:
        run = json.loads(subprocess.run(command, stdin=lines, cwd=tmp_path, **PIPES).stdout)
    turns = read_journal(Path(run["journal"]))[1:-1]
    assert " ".join(line["turn"]["interjection"] or "" for line in turns).split() == heard


def test_a_models_option_without_a_model_is_refused():
    done = subprocess.run([*PLAY, "--record"], **PIPES)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("clankie: explorer is no model")
