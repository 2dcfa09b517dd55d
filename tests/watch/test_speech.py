from contextlib import nullcontext

import pytest

from builders import Says, read_journal
from clankie import Decision
from clankie.run.assembly import prepare
from clankie.watch import Watch


@pytest.mark.parametrize(("is_open", "status"), [(True, "played"), (False, "suppressed")])
async def test_the_page_gives_a_receipt_that_says_if_anyone_had_it_open(is_open, status):
    remark = Decision(action={"kind": "frame_advance", "frames": 1}, speak="Look!")
    playthrough = prepare(None, mind=Says(remark), turns=1, autosave=0)
    watch = Watch(playthrough, "mind", lambda turn: None)
    with playthrough.lifecycle.frames.viewer() if is_open else nullcontext():
        run = await playthrough.play(watch.turn)
    line = read_journal(run.journal)[1]
    assert line["speechReceipts"] == [
        {
            "deliveryId": line["speechDeliveryId"],
            "kind": "remark",
            "sink": "Watch",
            "status": status,
        }
    ]
