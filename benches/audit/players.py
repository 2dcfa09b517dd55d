"""A player that tries the whole catalogue, sensibly and not."""

import random

from audit.checks import Advice
from clankie.contracts import Action, Observation, View, actions

_BUTTONS: dict[actions.Button, int] = {"a": 6, "b": 5, "start": 2, "select": 1, "l": 1, "r": 1}
_BUTTONS |= {"up": 4, "down": 4, "left": 4, "right": 4}
_OUT_OF_PLACE = 0.08
_RAW = ("button_press", "button_press", "button_press", "frame_advance")
_ERRANDS: tuple[str, ...] = (
    "push",
    "fly_to",
    "heal",
    "fish",
    "swap_members",
    "give_item",
    "deposit",
    "withdraw",
)
_ERRANDS += ("set_options",)


class RandomPlayer:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._places = ["nowhere"]
        self._species: list[str] = []
        self._obedient = False

    def decide(self, view: View) -> Action:
        seen, last = view.observation, view.history[-1] if view.history else None
        advised = last and isinstance(last.action, Action) and Advice.of(last.action, last.effect)
        # Advice that is taken up is followed to its end.
        self._obedient = bool(advised) and (self._obedient or self._random.random() < 0.5)
        if advised and self._obedient:
            return advised
        if (world := seen.overworld) and world.exits:
            exits = [*world.exits.warps, *(world.exits.connections or ())]
            self._places = [world.place, *(way.place or "" for way in exits), *self._places][:12]
        if seen.party and not self._species:
            self._species = [member.species for member in seen.party.members]
        out_of_place = self._random.random() < _OUT_OF_PLACE
        kind = self._random.choice(list(actions.CATALOGUE) if out_of_place else _fitting(seen))
        parameters = self._parameters(kind, seen)
        if kind not in _RAW:
            parameters["read_on"] = self._random.random() < 0.25
        return actions.CATALOGUE[kind].model_validate(parameters)

    def _name(self, names: list[str]) -> str:
        names = [name for name in names if name]
        return self._random.choice(names) if names and self._random.random() < 0.93 else "nonesuch"

    def _parameters(self, kind: str, seen: Observation) -> dict[str, object]:
        pick = self._random.choice
        entries = [entry.id for entry in seen.menu.entries] if seen.menu else []
        items = [item.name for item in seen.bag.items] if seen.bag else []
        slot = self._random.randint(0, min(5, len(seen.party.members)) if seen.party else 0)
        match kind:
            case "button_press":
                [button] = self._random.choices(list(_BUTTONS), list(_BUTTONS.values()))
                hold, repeat = pick((1, 2, 4, 8, 16, 16, 16, 40)), pick((1,) * 8 + (2, 3))
                return {"button": button, "hold_frames": hold, "repeat": repeat}
            case "frame_advance":
                return {"frames": pick((1, 2, 5, 20, 60))}
            case "walk_to" | "interact":
                x, y = self._tile(kind, seen)
                return {"x": max(x, -1), "y": max(y, -1)}
            case "travel_to":
                return {"place": self._name(self._places)}
            case "select_menu_entry":
                return {"entry_id": self._name(entries)}
            case "enter_text":
                keys = self._random.choices("ABmnZz019 .,!?/-", k=self._random.randint(1, 8))
                return {"text": "".join(keys), "submit": self._random.random() < 0.7}
            case "use_move":
                moves = [move.name for move in seen.battle.moves] if seen.battle else []
                target = pick((None,) * 6 + ("opponent-0", "opponent-1", "ally"))
                return {"move": self._name(moves), "target": target}
            case "switch_to":
                return {"slot": slot}
            case "use_item":
                return {"item": self._name(items), "slot": pick((None, 0, slot))}
            case "buy":
                wares = [*entries, "potion", "tonic"]
                return {"item": self._name(wares), "quantity": pick((1, 1, 1, 2, 3, 11, 99))}
            case _:
                return self._errand(kind, seen, items, slot)

    def _errand(
        self, kind: str, seen: Observation, items: list[str], slot: int
    ) -> dict[str, object]:
        pick = self._random.choice
        match kind:
            case "sell":
                return {"item": self._name(items), "quantity": pick((1, 1, 2, 11))}
            case "push":
                (x, y), shift = self._tile("interact", seen), self._random.randint
                tiles = {"x": x, "y": y, "to_x": x + shift(-1, 1), "to_y": y + shift(-1, 1)}
                return {name: max(value, -1) for name, value in tiles.items()}
            case "fly_to":
                return {"place": self._name([*(seen.milestones or ())])}
            case "fish":
                return {"rod": self._name([item for item in items if item.endswith("ROD")])}
            case "swap_members" | "deposit":
                return {"slot": slot}
            case "give_item":
                return {"item": self._name(items), "slot": slot}
            case "withdraw":
                return {"name": self._name(self._species)}
            case "set_options":
                return {"text_speed": pick(("slow", "fast")), "battle_scene": pick(("on", "off"))}
            case _:
                return {}

    def _tile(self, kind: str, seen: Observation) -> tuple[int, int]:
        world, spread = seen.overworld, self._random.randint
        if world is None:
            return spread(0, 20), spread(0, 20)
        here = world.position
        if kind == "interact":
            sights = [*(world.occupants or ()), *(world.signs or ())]
            aims = [(sight.x, sight.y) for sight in sights]
        elif world.exits and self._random.random() < 0.4:
            crossings = [edge.crossing for edge in world.exits.connections or () if edge.crossing]
            aims = [(way.x, way.y) for way in (*world.exits.warps, *crossings)]
        else:
            aims = []
        aims = [(x, y) for x, y in aims if abs(x - here.x) + abs(y - here.y) < 20]
        if aims and self._random.random() < 0.85:
            return self._random.choice(aims)
        return here.x + spread(-5, 5), here.y + spread(-4, 4)


def _fitting(seen: Observation) -> tuple[str, ...]:
    """The kinds of action that suit the screen. The likelier ones come several times."""
    if seen.scene.mode == "unknown":
        return _RAW
    if seen.scene.mode == "naming":
        return _RAW + ("enter_text",) * 4
    if seen.menu:
        special: tuple[str, ...] = ()
        if seen.menu.menu_id.startswith("shop"):
            special = ("buy",) * 5 + ("sell",) * 2
        elif seen.battle:
            special = ("use_move",) * 4 + ("switch_to", "use_item", "flee")
        return _RAW + ("select_menu_entry",) * 4 + special
    if seen.free:
        return (
            _RAW * 2 + ("walk_to",) * 6 + ("interact",) * 3 + ("travel_to", "use_item")
        ) * 4 + _ERRANDS
    return _RAW + ("advance_dialog",) * 5
