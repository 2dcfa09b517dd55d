import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import trio

from builders import read_journal
from clankie import ClankieError, Emulator
from clankie_host import cli
from clankie_host.store import Store
from worlds import actions_run, answering, host_process, hosting


def run(program, *words, **options):
    command = [sys.executable, "-m", program, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def invited():
    invitation = run("clankie_host", "invite", "Zoë").stdout
    assert (
        run("clankie", "credential", "set", "pokeagent_mmo_world", input=invitation).returncode == 0
    )
    return invitation.strip()


def test_serve_invite_and_play_to_the_end_then_go_on_after_a_restart(tmp_path):
    socket = tmp_path / "s"
    with host_process(socket, "--unpaced") as host:
        credential = invited()
        done = run("clankie", "play", "--world", socket, "--json")
    played = json.loads(done.stdout)
    assert (done.returncode, played["milestones"][-1]) == (0, "complete")
    assert (host.returncode, socket.exists()) == (0, False)
    written = [path.read_bytes() for path in (tmp_path / "runs").rglob("*") if path.is_file()]
    assert not any(secret in text for text in written for secret in (credential.encode(), b"stk."))
    assert run("clankie", "journal", "eval", played["journal"]).returncode == 0
    with host_process(socket, "--unpaced"):
        again = run("clankie", "play", "--world", socket, "--json", "--turns", "0")
    assert json.loads(again.stdout)["frameDigest"] == played["frameDigest"]


def test_an_operator_takes_over_and_ctrl_c_in_mid_action_is_journaled(tmp_path):
    (tmp_path / "waiter.py").write_text(
        "class Mind:\n    def decide(self, view): return {'kind': 'frame_advance', 'frames': 1800}"
    )
    (tmp_path / "state").write_bytes(Emulator().save_state())
    play = [
        sys.executable,
        "-m",
        "clankie",
        "play",
        "--world",
        "s",
        "--mind",
        "waiter:Mind",
        "--json",
    ]

    def begun(count):
        while len(actions_run(tmp_path)) < count:
            assert player.poll() is None
            time.sleep(0.02)

    with host_process(tmp_path / "s"):
        invited()
        with subprocess.Popen(play, cwd=tmp_path, stdout=subprocess.PIPE) as player:
            try:
                begun(1)
                taken = run(
                    "clankie_host",
                    "takeover",
                    "zoë",
                    "--state",
                    "state",
                    "--press",
                    "A",
                    cwd=tmp_path,
                )
                assert taken.stdout == "zoë is now in generation 2\n"
                begun(2)
                assert run("clankie_host", "seats").stdout.startswith("Zoë: practice, generation 2")
            finally:
                player.send_signal(signal.SIGINT)
            played = json.loads(player.communicate()[0])
    _, *turns, summary = read_journal(Path(played["journal"]))
    assert [line["turn"]["stopReason"] for line in turns] == ["body_replaced", "contact_lost"]
    assert summary["outcome"] == "stopped"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("clankie play --world nowhere", "no_credential"),
        ("clankie_host serve missing.gba", "cannot read the cartridge"),
        ("clankie_host serve --socket file", "cannot listen on file"),
        ("clankie_host serve --listen tls://127.0.0.1:0 --cert file", "PEM certificate"),
        ("clankie_host seats", "no host is serving"),
    ],
)
def test_bad_input_is_one_line(tmp_path, words, cause):
    (tmp_path / "file").write_text("mine")
    done = run(*words.split(), cwd=tmp_path, timeout=60)
    assert (done.returncode, done.stderr.count("\n"), cause in done.stderr) == (2, 1, True)
    assert (tmp_path / "file").read_text() == "mine"


def test_plain_tcp_is_not_served_to_other_machines(monkeypatch):
    monkeypatch.setattr(trio, "run", lambda *_: pytest.fail("it went on to listen"))
    with pytest.raises(ClankieError, match="--allow-plain-tcp"):
        cli.serve(listen="tcp://world.invalid:7")


async def test_a_second_host_cannot_share_the_state(tmp_path):
    async with hosting(tmp_path) as host:
        with pytest.raises(ClankieError, match="another host is serving"):
            async with hosting(tmp_path):
                pass
        assert (await host.raw()).joined["ok"]


@pytest.mark.parametrize("name", ["", "a\nb", "n" * 65])
def test_a_bad_name_is_not_invited(tmp_path, name):
    with pytest.raises(ClankieError, match="a name has"):
        Store(tmp_path).invite(name)


def test_the_player_never_imports_the_host():
    script = (
        "import clankie, pkgutil, sys\n"
        "for module in pkgutil.walk_packages(clankie.__path__, 'clankie.'):\n"
        "    if module.name.split('.')[1] in ('world', 'run', 'cli', 'loop'):\n"
        "        __import__(module.name)\n"
        "assert 'clankie.world.body' in sys.modules and 'clankie_host' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    import clankie

    sources = Path(clankie.__path__[0]).rglob("*.py")
    assert [path for path in sources if "clankie_host" in path.read_text()] == []


async def test_a_host_that_took_the_request_is_not_said_to_be_absent(tmp_path):
    async def hang_up(_):
        return None

    (store := Store(tmp_path / "world")).make()
    async with answering(store.operator_socket, hang_up):
        with pytest.raises(ClankieError, match="connection closed"):
            await trio.to_thread.run_sync(cli.takeover, "ada")


def test_a_takeover_names_what_cannot_be_sent():
    with pytest.raises(ClankieError, match="not UTF-8"):
        cli.takeover("ada", Path("caf\udce9.ss1"))
