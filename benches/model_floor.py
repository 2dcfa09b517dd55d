"""The fewest calls that a whole game takes: `python benches/model_floor.py ROM JOURNAL`.

A stand-in model answers through the real prompt, schema and SDK. It knows the guide's run in
JOURNAL, and always plans that run's next steps, so only the harness's own surprises cost a call.
"""

import sys
import tempfile
from pathlib import Path

import clankie
from clankie.contracts import Action
from clankie.contracts.parsing import parse_action
from clankie.journal.reader import Reader
from clankie.minds.llm.plan import MAX_STEPS
from clankie.minds.llm.prompt import MAX_VIEW_CHARACTERS

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from model_server import ModelServer, decision


def call(action: Action) -> str:
    values = (f"{name}={value!r}" for name, value in action if name != "kind" and value is not None)
    return f"{action.kind}({', '.join(values)})"


class StandIn(ModelServer):
    def __init__(self, actions: list[Action]) -> None:
        super().__init__("openai")
        self.actions, self.sizes = actions, []

    def completion(self, answer: object, end: str = "done") -> object:
        text = self.text(-1)
        self.sizes.append(len(text))
        self.standing = len(self.system(-1))
        self.requests.clear()
        turn = int(text.split()[1])
        first, *rest = self.actions[turn : turn + 1 + MAX_STEPS]
        return super().completion(
            decision(first.kind, dict(first), then="; ".join(map(call, rest)))
        )


rom, reader = sys.argv[1], Reader(Path(sys.argv[2]))
actions = [parse_action(entry.turn.action) for entry in reader.turns()]
with StandIn(actions) as server, tempfile.TemporaryDirectory() as folder:
    run = clankie.play(
        rom,
        mind="openai:stand-in",
        base_url=server.url,
        sight="text",
        seed=reader.header.raw["start"]["seed"],
        until="champion",
        turns=len(actions),
        max_tokens=10**9,
        journal_dir=folder,
        autosave=0,
    )
calls, longest = len(server.sizes), max(server.sizes)
print(
    f"{run.milestones[-1]} in {run.turns:,} turns and {calls:,} calls; characters:",
    f"{server.standing:,} standing, {sum(server.sizes):,} in turns, {longest:,} in the longest",
)
sys.exit(
    not ("champion" in run.milestones and 2 * calls <= run.turns and longest <= MAX_VIEW_CHARACTERS)
)
