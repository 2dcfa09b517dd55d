import pytest
import trio

from builders import ScriptedBody, free
from clankie import ClankieError
from clankie.contracts import FrameAdvance
from clankie.run.session import LeaseLapsedError, RunSession
from clankie.run.session_record import SessionRecord, open_records
from originals import forms

WAIT = FrameAdvance(frames=1)


async def stall(*_):
    await trio.sleep_forever()


class Seat:
    def __init__(self, folder):
        self.folder, self.body = folder, ScriptedBody(free())
        self.record = SessionRecord(folder, "run", {}, pytest.fail)
        self.session = RunSession(self.body, self.record)
        self.token = self.session.claim("first", 30)

    async def act(self, action_id):
        return (await self.session.act(self.token, action_id, WAIT, self.body.sight)).report

    def stored(self):
        return SessionRecord.load(*open_records(self.folder), pytest.fail)


@pytest.fixture
async def seat(tmp_path):
    seat = Seat(tmp_path)
    yield seat
    seat.record.end("off", "now")


async def test_an_id_inside_the_window_runs_once_and_the_rest_are_counted(seat):
    reports = [await seat.act(f"a{number}") for number in range(300)]
    assert await seat.act("a172") is reports[172]
    assert len(seat.body.actions) == 300
    stored = seat.stored()
    assert list(seat.session._reports) == list(stored.actions)
    assert list(stored.actions) == [f"a{number}" for number in range(172, 300)]
    assert stored.head["rolledActionRecords"] == 172
    assert len(open_records(seat.folder)[0].read_bytes().splitlines()) <= 256
    await seat.act("a171")
    assert len(seat.body.actions) == 301


async def test_a_record_is_read_in_every_form(seat, tmp_path):
    seat.session.pause("Café 🎮")
    seat.session.resume()
    await seat.act("é")
    clean, [path] = seat.stored(), open_records(seat.folder)
    assert clean.actions["é"]["status"] == "completed"
    for form, contents in forms(path.read_text("utf-8")).items():
        (copy := tmp_path / "copy.json").write_bytes(contents)
        loaded = SessionRecord.load(copy, pytest.fail)
        assert (loaded.head, loaded.actions) == (clean.head, clean.actions), form


async def test_an_action_is_stored_before_it_runs_and_does_not_roll_while_it_does(
    seat, nursery, autojump_clock
):
    act, seat.body.act = seat.body.act, stall
    nursery.start_soon(seat.act, "slow")
    await trio.sleep(1)
    seat.body.act = act
    for number in range(200):
        await seat.act(f"a{number}")
    assert seat.stored().actions["slow"]["status"] == "running"
    with pytest.raises(ClankieError, match="'slow' is running"):
        await seat.act("slow")
    nursery.cancel_scope.cancel()
    await trio.sleep(1)
    assert seat.stored().actions["slow"]["status"] == "cancelled"


async def test_there_is_one_writer_and_its_calls_extend_the_lease(seat, autojump_clock):
    for number in range(3):
        await trio.sleep(20)
        await seat.act(f"a{number}")
    with pytest.raises(ClankieError, match="held by first"):
        seat.session.claim("second")
    assert seat.token.encode() not in open_records(seat.folder)[0].read_bytes()
    await trio.sleep(31)
    seat.session.claim("second")
    with pytest.raises(ClankieError, match="not the token"):
        await seat.act("late")


async def test_a_lapse_pauses_the_body_until_the_lease_is_renewed(seat, autojump_clock):
    await trio.sleep(31)
    with pytest.raises(LeaseLapsedError):
        await seat.act("a")
    assert (seat.stored().head["phase"], seat.body.actions) == ("paused", [])
    seat.session.renew(seat.token)
    assert (await seat.act("a")).status == "completed"
    assert seat.stored().head["phase"] == "active"


async def test_a_lapse_cancels_the_open_action(seat, autojump_clock):
    seat.body.act = stall
    with pytest.raises(ClankieError, match="its lease ran out"):
        await seat.act("a")
    assert seat.stored().actions["a"]["status"] == "cancelled"


async def test_only_resume_lifts_a_pause(seat):
    seat.session.pause("tea")
    seat.session.renew(seat.token)
    refusal = (await seat.act("a")).refusal
    assert (refusal.code, refusal.reason) == ("session_paused", 'the game is paused: "tea"')
    assert seat.body.actions == []
    seat.session.resume()
    assert (await seat.act("a")).status == "completed"
