"""Interjections, speech and budgets."""

import threading

import pytest
import trio

from builders import Says, ScriptedBody, free, read_journal
from clankie import ClankieError, Decision, Interjections
from clankie.contracts import FrameAdvance, Speech, Usage
from clankie.loop.budget import Budget
from clankie.loop.narrator import Narrator
from clankie.run.playthrough import Playthrough

WAIT = FrameAdvance(frames=1)


def prepared(mind, turns, body=None, **options):
    return Playthrough(body or ScriptedBody(free()), mind, mind_name="t", turns=turns, **options)


async def lines(playthrough):
    return read_journal((await playthrough.play()).journal)[1:]


class Slow(Says):
    """Thinks for ten seconds, and `meanwhile` as it starts."""

    def __init__(self, meanwhile=lambda: None):
        super().__init__(WAIT)
        self.meanwhile, self.finished = meanwhile, 0

    async def decide(self, view):
        answer = super().decide(view)
        self.meanwhile()
        await trio.sleep(10)
        self.finished += 1
        return answer


class Room:
    def __init__(self, answer="played"):
        self.answer, self.heard = answer, []

    def deliver(self, utterance):
        self.heard.append(utterance)
        return self.answer


async def test_a_line_from_another_thread_interrupts_the_thinking(autojump_clock):
    people, said = Interjections(), ["  go\nnorth "]

    def speak():
        if said:
            thread = threading.Thread(target=people.send, args=[said.pop()])
            thread.start()
            thread.join()

    mind = Slow(speak)
    turn, following, _ = await lines(prepared(mind, 2, interjections=people))
    assert [(v.turn, v.interjection) for v in mind.views] == [(0, None), (0, "go north"), (1, None)]
    assert mind.finished == 2
    assert turn["turn"]["interjection"] == "go north"
    assert [t["evidence"]["signals"]["decisionPreemptions"] for t in (turn, following)] == [1, 0]
    assert 'says: "go north"' in str(mind.views[1])


@pytest.mark.parametrize("sync", [False, True])
async def test_a_flood_preempts_twice_and_then_waits_its_turn(autojump_clock, sync):
    people, numbers = Interjections(), iter(range(99))
    mind = Slow(lambda: people.send(str(next(numbers))))
    if sync:
        mind.decide = lambda view: (mind.meanwhile(), WAIT)[1]
    first, second, _ = await lines(prepared(mind, 2, interjections=people))
    assert [first["turn"]["interjection"], second["turn"]["interjection"]] == ["0\n1", "2\n3\n4"]


async def test_a_line_outlives_a_turn_that_fails():
    people = Interjections()
    people.send("hello")
    mind = Says("nonsense", WAIT, WAIT)
    await lines(prepared(mind, 3, interjections=people))
    assert [view.interjection for view in mind.views] == ["hello", "hello", None]


async def test_an_action_is_never_interrupted(autojump_clock):
    class Lengthy(ScriptedBody):
        async def act(self, *arguments):
            playthrough.interjections.send("stop")
            await trio.sleep(5)
            return await super().act(*arguments)

    playthrough = prepared(Slow(), 2, Lengthy(free()))
    turns = [line["turn"] for line in (await lines(playthrough))[:2]]
    assert [(t["outcome"], t["interjection"]) for t in turns] == [
        ("accepted", None),
        ("accepted", "stop"),
    ]


async def test_what_is_cut_or_dropped_is_counted():
    playthrough = prepared(Says(WAIT), 1)
    for text in ["old", "x" * 501, "", *["hi"] * 31]:
        playthrough.interjections.send(text)
    turn, summary = await lines(playthrough)
    assert turn["turn"]["interjection"] == "x" * 500
    # One line gave way, and the run ended with 31 unheard.
    assert (summary["interjectionsTrimmed"], summary["interjectionsDropped"]) == (1, 32)


async def test_remarks_keep_a_gap_and_replies_do_not():
    room = Room()
    chatty = Decision(action=WAIT, speak="secret words", reply="yes", monologue="m" * 600)
    *turns, summary = await lines(prepared(Says(chatty), 6, narrator=Narrator(sinks=[room])))
    spoke = [True, False, False, False, True, False]
    assert [line["turn"]["speak"] is not None for line in turns] == spoke
    assert [not line["turn"]["speakSuppressed"] for line in turns] == spoke
    assert ["speechDeliveryId" in line for line in turns] == spoke
    assert [utterance.kind for utterance in room.heard].count("reply") == 6
    assert summary["volition"] == {"offered": 6, "taken": 2, "suppressed": 4, "skipped": 0} | {
        "failed": 0
    }
    assert turns[0]["narrationEvent"].startswith(f"turn=0\nthought={'m' * 160}\nobserved=")
    assert turns[0]["speechReceipts"][1] == {
        "deliveryId": turns[0]["speechDeliveryId"],
        "kind": "remark",
        "sink": "Room",
        "status": "played",
    }


async def test_a_bad_sink_gives_a_receipt_without_its_words(autojump_clock):
    class Stuck:
        async def deliver(self, utterance):
            await trio.sleep_forever()

    sinks = [Stuck(), Room("echo: secret"), Room("refused")]
    mind = Says(Decision(action=WAIT, speak="secret"))
    turn, _ = await lines(prepared(mind, 1, narrator=Narrator(sinks=sinks)))
    assert [r["status"] for r in turn["speechReceipts"]] == ["failed", "failed", "refused"]


async def test_a_voice_speaks_for_the_mind_and_is_skipped_inside_the_gap():
    moments = []

    class Commentator:
        def comment(self, moment):
            moments.append(moment)
            if moment.turn == 4:
                raise OSError("down")
            return Speech(speak=f"line {moment.turn}", reply=moment.heard and "hello")

    playthrough = prepared(
        Says(Decision(action=WAIT, speak="mine")), 6, narrator=Narrator(Commentator())
    )
    run = await playthrough.play(
        lambda t: t.past.turn == 1 and playthrough.interjections.send("hi")
    )
    _, *turns, summary = read_journal(run.journal)
    assert [moment.turn for moment in moments] == [0, 2, 4, 5]
    assert [line["turn"]["speak"] for line in turns] == ["line 0", None, None, None, None, "line 5"]
    assert turns[2]["turn"]["reply"] == "hello"
    assert moments[-1].recently_said == ("line 0", "hello")
    assert (summary["volition"]["skipped"], summary["volition"]["failed"]) == (2, 1)


async def test_a_turn_is_journaled_if_the_run_is_cancelled_during_its_narration(autojump_clock):
    class Endless:
        async def comment(self, moment):
            await trio.sleep_forever()

    playthrough = prepared(Says(WAIT), 3, narrator=Narrator(Endless()))
    with trio.move_on_after(1):
        await playthrough.play()
    kinds = [line["kind"] for line in read_journal(playthrough.journal.path)]
    assert kinds == ["header", "turn", "summary"]


class Costly(Says):
    def __init__(self, cost):
        super().__init__(WAIT)
        self.cost, self.billed = cost, 0

    def take_usage(self):
        if self.billed < len(self.views):
            self.billed += 1
            return Usage(charged_tokens=100_000, estimated_cost_usd=self.cost)
        return None


@pytest.mark.parametrize(
    ("budget", "limit", "turns"),
    [({}, "tokens", 3), ({"tokens": 100_001}, "tokens", 2), ({"cost": 2}, "cost", 4)],
)
async def test_a_budget_ends_the_run_cleanly(budget, limit, turns):
    run = await prepared(Costly(0.5), 9, budget=Budget(**budget)).play()
    assert (run.outcome, run.limit, run.turns) == ("budget_exhausted", limit, turns)
    assert (run.usage.calls, run.usage.estimated_cost_usd) == (turns, turns / 2)
    assert read_journal(run.journal)[-1]["usage"]["chargedTokens"] == turns * 100_000


@pytest.mark.parametrize(
    ("report", "charged"),
    [
        (lambda: Usage(input_tokens=9000, output_tokens=1000), 10_000),
        (lambda: {"inputTokens": 10_000}, 10_000),
        (lambda: Usage(input_tokens=-1), 16_000),
        (lambda: "plenty", 16_000),
    ],
)
async def test_a_users_own_report_of_usage_counts_against_the_budget(report, charged):
    mind = Says(WAIT)
    mind.take_usage = report
    *turns, summary = await lines(prepared(mind, 9, budget=Budget(tokens=20_000)))
    assert [line["turn"]["usage"]["chargedTokens"] for line in turns] == [charged] * 2
    assert summary["outcome"] == "budget_exhausted"


async def test_an_unknown_cost_is_not_taken_for_zero():
    assert (Usage(estimated_cost_usd=1.0) + Usage()).estimated_cost_usd is None
    with pytest.raises(ClankieError, match="max_cost cannot be kept"):
        await prepared(Costly(None), 9, budget=Budget(cost=1)).play()


async def test_the_clock_and_stop_interrupt_the_thinking(autojump_clock):
    run = await prepared(Slow(), 9, budget=Budget(minutes=25 / 60)).play()
    assert (run.limit, run.turns, trio.current_time()) == ("minutes", 2, 25)
    playthrough = prepared(Slow(lambda: playthrough.stop()), 9)
    run = await playthrough.play()
    assert (run.outcome, run.turns, trio.current_time()) == ("stopped", 0, 25)


@pytest.mark.parametrize("value", [0, -1, float("nan"), float("inf"), "5"])
def test_a_budget_is_a_positive_number(value):
    with pytest.raises(ClankieError, match="max_cost must be a number above 0"):
        Budget(cost=value)
