"""A game whose every action is checked."""

from collections.abc import Callable

from audit.checks import Advice, Turn, check_turn
from audit.probes import Probes
from audit.replay import Facts, Replay, Trace
from audit.witnesses import witness_of
from clankie import Game
from clankie.contracts import Action, ActionResult, Decision


class Auditor:
    def __init__(self, game: Game, maps: dict[str, int] | None = None) -> None:
        """`maps` carries over the names that earlier play on this cartridge gave to its maps."""
        self.game = game
        self._maps = {} if maps is None else maps
        self._witness = witness_of(game.emulator.fork())
        self._scratch = witness_of(game.emulator.fork())
        self._replay = Replay(self._witness)
        self._facts = Facts.of(self._witness)
        self._advice = Advice()
        self._cut_short: tuple[Action, Trace] | None = None
        if (world := game.observe().overworld) and self._facts.spot:
            self._maps.setdefault(world.place, self._facts.spot.map)

    def act(
        self,
        choice: Action | Decision,
        tamper: Callable[[ActionResult], ActionResult] | None = None,
    ) -> Turn:
        """Plays one turn. `tamper` plants a false claim, to prove that it would be caught."""
        game, witness = self.game, self._witness
        action = choice.action if isinstance(choice, Decision) else choice
        assert isinstance(action, Action)
        before = game.observe()
        result = game.act(choice)
        trace = self._replay.play(result.input or [])
        if self._cut_short and self._cut_short[0] == action:
            trace.carry_on(self._cut_short[1])
        self._cut_short = (action, trace) if "bound" in (result.stop_reason or "") else None
        in_step = witness.emulator.state_digest() == game.emulator.state_digest()
        was, self._facts = self._facts, Facts.of(witness) if trace.frames else self._facts
        turn = Turn(
            action=action,
            result=tamper(result) if tamper else result,
            before=before,
            was=was,
            now=self._facts,
            trace=trace,
            in_step=in_step,
            witness=witness,
            probes=Probes(witness, self._scratch),
            maps=self._maps,
        )
        check_turn(turn)
        self._advice.check(turn)
        if not in_step:
            witness.emulator.load_state(game.emulator.save_state())
        return turn
