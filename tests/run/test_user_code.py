"""A user's mind may block, run a loop of its own, or await on asyncio or trio."""

import asyncio
import contextvars
import json
import signal
import sqlite3
import threading
import time

import anyio
import pytest
import trio
import trio.lowlevel
from typer.testing import CliRunner

import clankie
from builders import read_journal
from clankie import ClankieError, Interjections
from clankie.batch.plan import read_plan
from clankie.cli import app
from clankie.contracts import FrameAdvance, Speech, Usage

WAIT = FrameAdvance(frames=1)


async def on_asyncio():
    async with asyncio.timeout(30), asyncio.TaskGroup() as group:
        group.create_task(asyncio.sleep(0.001))
        await anyio.sleep(0.001)
    return WAIT


async def on_trio():
    async with trio.open_nursery() as nursery:
        nursery.start_soon(anyio.sleep, 0.001)
    return WAIT


class RunsAsyncio:
    def decide(self, view):
        return asyncio.run(on_asyncio())


class RunsTrio:
    def decide(self, view):
        return trio.run(on_trio)


class AwaitsAsyncio:
    async def decide(self, view):
        await asyncio.sleep(0)
        return await on_asyncio()


class AwaitsTrio:
    async def decide(self, view):
        await trio.lowlevel.checkpoint()
        return await on_trio()


HELPERS = [on_asyncio, on_trio]


class HidesAsyncio:
    async def decide(self, view):
        return await HELPERS[0]()


class HidesTrio:
    async def decide(self, view):
        return await HELPERS[1]()


class GivesACoroutine:
    def decide(self, view):
        return on_asyncio()


class ReadsTriosClock:
    def decide(self, view):
        trio.current_time()
        return WAIT


async def blocking(**options):
    return clankie.play(**options)


CALLERS = {
    "plain": clankie.play,
    "asyncio": lambda **options: asyncio.run(clankie.play_async(**options)),
    "trio": lambda **options: trio.run(lambda: clankie.play_async(**options)),
    "notebook": lambda **options: asyncio.run(blocking(**options)),
}
MINDS = [
    *(RunsAsyncio, RunsTrio, AwaitsAsyncio, AwaitsTrio),
    *(HidesAsyncio, HidesTrio, GivesACoroutine, ReadsTriosClock),
]


@pytest.fixture(params=CALLERS)
def play(request):
    return lambda mind, **options: CALLERS[request.param](mind=mind, autosave=0, **options)


def turns_of(run):
    return [line["turn"] for line in read_journal(run.journal)[1:-1]]


@pytest.mark.parametrize("mind", MINDS)
def test_every_kind_of_mind_plays_under_every_caller(play, mind):
    assert [turn["outcome"] for turn in turns_of(play(mind, turns=2))] == ["accepted"] * 2


def test_one_loop_and_the_callers_context_last_the_run(play):
    tag, seen = contextvars.ContextVar("tag"), set()
    tag.set("mine")

    class Mind:
        async def decide(self, view):
            seen.add((asyncio.get_running_loop(), tag.get()))
            return WAIT

    assert play(Mind, turns=3).frames == 3
    assert [name for _, name in seen] == ["mine"]


def test_an_interjection_cancels_an_asyncio_mind_and_a_deadline_ends_it(play):
    people, heard = Interjections(), []

    class Mind:
        async def decide(self, view):
            if view.turn == 0 and view.interjection:
                return WAIT
            try:
                if view.turn == 0:
                    people.send("hello")
                await asyncio.sleep(60)
            finally:
                heard.append(view.turn)

    assert turns_of(play(Mind, turns=1, interjections=people))[0]["interjection"] == "hello"
    assert heard == [0]
    people = Interjections()
    people.send = lambda text: None
    assert play(Mind, max_minutes=0.001).limit == "minutes"


def test_a_cancellation_that_escapes_a_mind_is_its_failure(play):
    class Mind:
        def decide(self, view):
            raise asyncio.CancelledError

    run = play(Mind)
    assert (run.outcome, run.turns) == ("mind_unavailable", 5)


@pytest.mark.parametrize("waits", [False, True])
def test_a_failure_names_the_minds_own_line(waits):
    class Plain:
        def decide(self, view):
            return json.loads("{")

    class Waiting:
        async def decide(self, view):
            return json.loads("{")

    assert "(at test_user_code.py:" in clankie.play(mind=Waiting if waits else Plain).error


def test_a_mind_its_hooks_and_its_sinks_stay_on_the_callers_thread(tmp_path):
    class Everything:
        notes = sqlite3.connect(":memory:")

        def note(self, name, answer=None):
            self.notes.execute("insert into calls values (?)", [name])
            return answer

        def decide(self, view):
            return self.note("decide", WAIT)

        def comment(self, moment):
            return self.note("comment", Speech(speak="hi"))

        def deliver(self, utterance):
            return self.note("deliver", "played")

        def take_usage(self):
            return self.note("take_usage", Usage())

        def export_memory(self):
            return self.note("export_memory")

    it = Everything()
    it.notes.execute("create table calls (name)")
    run = clankie.play(mind=it, voice=it, sinks=[it], turns=1, checkpoint_dir=tmp_path)
    assert len(it.notes.execute("select distinct name from calls").fetchall()) == 5
    it.notes.close()
    assert read_journal(run.journal)[1]["speechReceipts"][0]["sink"] == "Everything"


@pytest.mark.parametrize("waits", [False, True])
def test_ctrl_c_reaches_a_mind_that_blocks_or_awaits(tmp_path, waits):
    interrupt = threading.Timer(0.02, signal.pthread_kill, [threading.get_ident(), signal.SIGINT])

    class Blocks:
        def decide(self, view):
            interrupt.start()
            time.sleep(60)

    class Awaits:
        async def decide(self, view):
            interrupt.start()
            await asyncio.sleep(60)

    with pytest.raises(KeyboardInterrupt):
        clankie.play(mind=Awaits if waits else Blocks, journal_dir=tmp_path)
    assert read_journal(next(tmp_path.glob("*.jsonl")))[-1]["outcome"] == "stopped"
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_cancelling_play_async_under_asyncio_leaves_a_summary(tmp_path):
    async def main():
        thinking = asyncio.Event()

        class Mind:
            async def decide(self, view):
                thinking.set()
                await asyncio.sleep(60)

        run = asyncio.create_task(clankie.play_async(mind=Mind, journal_dir=tmp_path))
        await thinking.wait()
        run.cancel()
        with pytest.raises(asyncio.CancelledError):
            await run
        return read_journal(next(tmp_path.glob("*.jsonl")))[-1]

    assert asyncio.run(main())["outcome"] == "stopped"


WAITER = """
class Waiter:
    def __init__(self, frames, api_key=None):
        self.frames = frames

    def decide(self, view):
        return {"kind": "frame_advance", "frames": self.frames}


def make(frames=4):
    return Waiter(frames)
"""


@pytest.fixture
def waiter(tmp_path, monkeypatch):
    (tmp_path / "waiting_mind.py").write_text(WAITER)
    monkeypatch.syspath_prepend(tmp_path)


def test_arguments_a_label_and_a_task_come_from_the_command_line(waiter):
    words = "play --json --turns 2 --mind waiting_mind:Waiter --label slow --task wait"
    more = ["--mind-arg", "frames=7", "--mind-arg", "api_key=hunter2"]
    run = json.loads(CliRunner().invoke(app, [*words.split(), *more]).stdout)
    with open(run["journal"]) as journal:  # noqa: PTH123
        header = json.loads(journal.readline())
    assert (run["frames"], header["task"]) == (14, "wait")
    assert (header["mind"], header["mindLoadedFrom"]) == ("slow", "waiting_mind:Waiter")
    assert header["mindArgs"] == {"frames": 7, "api_key": "[hidden]"}


def test_and_from_a_plan(waiter, tmp_path):
    plan = tmp_path / "plan.toml"
    plan.write_text(
        '[[runs]]\nmind = "waiting_mind:make"\nlabel = "w"\nmind_args = [{frames = 2}, {}]\n'
    )
    runs = [job.prepare(tmp_path, turns=1) for job in read_plan(plan)]
    assert [trio.run(run.play).frames for run in runs] == [2, 4]


@pytest.mark.parametrize(
    ("mind", "cause"),
    [
        ("waiting_mind:Waiter", "unexpected keyword argument 'depth'"),
        (RunsTrio(), "takes no arguments"),
        ("openai:model", "a model's are its params"),
    ],
)
def test_arguments_that_fit_nothing_are_refused(waiter, mind, cause):
    with pytest.raises(ClankieError, match=cause):
        clankie.play(mind=mind, mind_args={"depth": 1})
