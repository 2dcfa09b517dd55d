"""What the game keeps from its player. It is for research, and never reaches a view."""

from clankie.contracts.base import Model


class Specimen(Model):
    """A Pokémon as it is stored. The practice cartridge's critters have only the first fields."""

    address: int
    hp_address: int
    species_id: int
    species: str
    level: int
    hp: int
    max_hp: int
    moves: list[tuple[str, int]]
    """Each name, with its PP."""
    personality: int | None = None
    shiny: bool | None = None
    nature: str | None = None
    ability_id: int | None = None
    is_egg: bool | None = None
    held_item: str | None = None
    experience: int | None = None
    friendship: int | None = None
    status: int | None = None
    stats: list[int] | None = None
    """HP, Attack, Defense, Speed, Sp. Atk and Sp. Def, as are `ivs` and `evs`."""
    ivs: list[int] | None = None
    evs: list[int] | None = None


class Battler(Model):
    """A Pokémon that is out, as the battle engine holds it."""

    address: int
    hp_address: int
    is_opponent: bool
    species: str
    hp: int
    stats: list[int]
    stages: list[int]
    """Attack, Defense, Speed, Sp. Atk, Sp. Def, accuracy and evasion, from -6 to 6."""
    ability_id: int
    status: int
    volatile_status: int


class Inspection(Model):
    random_state: int
    trainer_id: int | None
    secret_id: int | None
    party: list[Specimen]
    opponents: list[Specimen] | None
    battlers: list[Battler] | None
    flags: list[int]
    """The numbers of those that are set."""
    variables: dict[int, int]
