"""A mind that follows a walkthrough, and explores once the walkthrough has ended."""

from clankie.contracts import (
    Action,
    AdvanceDialog,
    Decision,
    Mode,
    Observation,
    Status,
    TravelTo,
    View,
)
from clankie.contracts.observations import Overworld
from clankie.minds.explorer import Explorer
from clankie.minds.guide.answers import answer, needs_rest
from clankie.minds.guide.favours import Favour
from clankie.minds.guide.walkthroughs import Step, walkthrough


class Guide:
    """Reads its place in the story from the milestones, so it can take over any game."""

    def __init__(self) -> None:
        self._explorer = Explorer()
        self._favour = Favour()
        self._known: set[str | None] = set()
        """The maps seen, and those that their exits lead to: what `travel_to` accepts."""

    def decide(self, view: View) -> Decision:
        if view.replaced:
            self._explorer, self._known = Explorer(), set()
        seen = view.observation
        steps = walkthrough(view.game, girl=bool(seen.trainer and seen.trainer.gender == "girl"))
        reached = seen.milestones or ()
        # A later milestone settles the earlier ones, which a borrowed save may have skipped.
        done = max((n + 1 for n, s in enumerate(steps) if s.milestone in reached), default=0)
        refused = view.history and view.history[-1].status is Status.REJECTED
        if (favour := self._favour.next_action(view)) and not refused:
            return Decision(action=favour, objective="do the task")
        if done == len(steps) or refused or seen.scene.mode is Mode.UNKNOWN:
            return self._explorer.decide(view)
        step = steps[done]
        action: Action | None = AdvanceDialog()
        if seen.free and seen.overworld:
            action = self._move(seen, seen.overworld, step)
        elif seen.menu and seen.scene.input_ready:
            action = answer(seen, seen.menu)
        if action is None:
            return self._explorer.decide(view)
        return Decision(action=action, objective=step.objective)

    def _move(self, seen: Observation, world: Overworld, step: Step) -> Action | None:
        here = world.position.map_id
        self._known.add(here)
        if exits := world.exits:
            self._known.update(
                way.destination for way in (*exits.warps, *(exits.connections or ()))
            )
        errand = step.rest if step.rest and needs_rest(seen) else step.errand
        if here in errand.deeds:
            return errand.deeds[here]
        # The farthest stop that is known. Towns are known to the game itself.
        stops = [stop for stop in errand.road if stop in self._known] or errand.road[:1]
        return None if stops[-1] == here else TravelTo(place=stops[-1])
