import pytest
import trio

from clankie.body import tape
from clankie.body.frames import FrameSource, Sound, Still
from clankie.body.local import LocalBody
from clankie.body.projector import Projector
from clankie.contracts.actions import ButtonPress, FrameAdvance

OPENING = [FrameAdvance(frames=40), ButtonPress(button="start"), FrameAdvance(frames=60)]


def still(number):
    return Still(str(number), None)


async def waiting(viewer):
    items = []
    with trio.move_on_after(1):
        async for item in viewer:
            items.append(item)
    return items


async def test_nothing_is_sent_while_the_digest_stands_still(autojump_clock):
    frames = FrameSource()
    frames.show(still(1))
    with frames.viewer() as viewer:
        assert await waiting(viewer) == [still(1)]
        frames.show(still(1))
        assert await waiting(viewer) == []
    assert (frames.published, frames.dropped, frames.watched) == (1, 0, False)


async def test_a_slow_viewer_gets_the_newest_and_the_rest_is_counted(autojump_clock):
    frames = FrameSource()
    with frames.viewer() as viewer:
        for number in range(100):
            frames.show(still(number))
            frames.play(Sound(number, b""))
        *sounds, picture = await waiting(viewer)
    assert picture == still(99)
    assert [sound.rate for sound in sounds] == list(range(70, 100))
    assert (frames.published, frames.dropped, frames.sounds_dropped) == (100, 99, 70)


@pytest.mark.parametrize("speed", ["turbo", "accurate"])
async def test_a_showing_keeps_the_hardwares_pace_and_ends_where_the_game_is(speed, autojump_clock):
    body, frames, heard = LocalBody(seed=1, speed=speed), FrameSource(), []
    projector = Projector(body.emulator, frames)
    frames.play = heard.append
    for action in OPENING:
        await projector.play(body.perform(action).input)
        assert frames.latest.digest == body.emulator.digest()
    seconds = body.emulator.frame / 59.7275
    assert trio.current_time() == pytest.approx(seconds, rel=1e-4)
    assert len(OPENING) < frames.published < body.emulator.frame
    sound = sum(len(sound.pcm) / 4 / sound.rate for sound in heard)
    assert sound == pytest.approx(seconds if speed == "accurate" else 0, rel=0.03)


async def test_a_cancelled_showing_is_made_up_for_by_a_cut(autojump_clock):
    body, frames = LocalBody(), FrameSource()
    projector = Projector(body.emulator, frames)
    with trio.move_on_after(0.1):
        await projector.play(body.perform(OPENING[0]).input)
    projector.cut()
    for action in OPENING[1:]:
        await projector.play(body.perform(action).input)
    assert frames.latest.digest == body.emulator.digest()


def test_a_tape_leads_to_the_same_state_with_its_seed():
    body, other = LocalBody(seed=7), LocalBody().emulator
    tape.run(other, body.identity.start["input"])
    for action in OPENING:
        tape.run(other, body.perform(action).input)
    assert other.state_digest() == body.emulator.state_digest()
