"""Challenges are delivered and answered. No link cable joins the games."""

import secrets
from dataclasses import dataclass, field

from clankie.journal.places import timestamp
from clankie.world import wire
from clankie.world.wire import Code
from clankie_host.guards import RefusedError, Reply
from clankie_host.seat import Seat

KEPT_PER_SEAT = 16


@dataclass
class _Challenge:
    asked: wire.Challenge
    sender: Seat
    receiver: Seat
    state: str = "pending"
    id: str = field(default_factory=lambda: f"chl_{secrets.token_hex(16)}")
    at: str = field(default_factory=timestamp)

    def told(self) -> Reply:
        return {
            "challengeId": self.id,
            "kind": self.asked.kind,
            "from": _who(self.sender),
            "to": _who(self.receiver),
            "message": self.asked.message,
            "state": self.state,
            "linkCable": False,
            "createdAt": self.at,
        }


class Challenges:
    """Sending or answering again changes nothing, so a lost reply is safe to retry."""

    def __init__(self) -> None:
        self._all: list[_Challenge] = []

    def send(self, sender: Seat, receiver: Seat, asked: wire.Challenge) -> Reply:
        if sender is receiver:
            raise RefusedError(Code.INVALID_INPUT, "nobody can challenge themselves")
        sent = [challenge for challenge in self._all if challenge.sender is sender]
        for known in sent:
            if (known.receiver, known.asked, known.state) == (receiver, asked, "pending"):
                return known.told()
        if len(sent) == KEPT_PER_SEAT:
            settled = next((known for known in sent if known.state != "pending"), None)
            if settled is None:
                raise RefusedError(Code.RATE_LIMITED, f"{len(sent)} challenges await an answer")
            self._all.remove(settled)
        self._all.append(_Challenge(asked, sender, receiver))
        return self._all[-1].told()

    def of(self, seat: Seat) -> Reply:
        return {
            "incoming": [known.told() for known in self._all if known.receiver is seat],
            "outgoing": [known.told() for known in self._all if known.sender is seat],
        }

    def answer(self, seat: Seat, given: wire.AnswerChallenge) -> Reply:
        for known in self._all:
            if known.id == given.challenge_id and known.receiver is seat:
                state = "accepted" if given.answer == "accept" else "declined"
                if known.state not in ("pending", state):
                    raise RefusedError(Code.INVALID_INPUT, f"that challenge was {known.state}")
                known.state = state
                return known.told()
        raise RefusedError(Code.NOT_FOUND, "no such challenge was sent to you")

    def forget(self, seat: Seat) -> None:
        self._all = [known for known in self._all if known.sender is not seat]
        for known in self._all:
            if known.receiver is seat and known.state == "pending":
                known.state = "abandoned"


def _who(seat: Seat) -> Reply:
    return {"playerId": seat.player.player_id, "name": seat.player.name}
