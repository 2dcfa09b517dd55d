"""Where the witnesses look. Fields are named after the symbols of pret's decompilations."""

from dataclasses import dataclass, replace

from audit.witnesses.printers import ENGLISH, FRENCH, Alphabet


@dataclass(frozen=True, kw_only=True)
class Symbols:
    main: int
    tasks: int
    save_block1_ptr: int
    templates: int
    lock_field_controls: int
    in_help_system: int | None
    vmap: int
    map_header: int
    object_events: int
    player_avatar: int
    text_printers: int
    string_var4: int
    displayed_string_battle: int
    battle_type_flags: int
    battle_mons: int
    battlers_count: int
    battle_outcome: int
    player_party: int
    bag_pockets: int
    action_selection_cursor: int
    move_selection_cursor: int
    menu: int
    party_menu: int
    naming_screen: int
    cb2_overworld_basic: int
    species_names: int
    move_names: int
    items: int
    money: int
    """In `SaveBlock1`."""
    encryption_key: int
    """In `SaveBlock2`."""
    primary_metatiles: int
    attributes: tuple[int, int]
    """The offset of `metatileAttributes` in a `Tileset`, and the size of each."""
    alphabet: Alphabet = ENGLISH


_FIRERED = Symbols(
    main=0x030030F0,
    tasks=0x03005090,
    save_block1_ptr=0x03005008,
    templates=0x8E0,
    lock_field_controls=0x03000F9C,
    in_help_system=0x0203F177,
    vmap=0x03005040,
    map_header=0x02036DFC,
    object_events=0x02036E38,
    player_avatar=0x02037078,
    text_printers=0x02020034,
    string_var4=0x02021D18,
    displayed_string_battle=0x0202298C,
    battle_type_flags=0x02022B4C,
    battle_mons=0x02023BE4,
    battlers_count=0x02023BCC,
    battle_outcome=0x02023E8A,
    player_party=0x02024284,
    bag_pockets=0x0203988C,
    action_selection_cursor=0x02023FF8,
    move_selection_cursor=0x02023FFC,
    menu=0x0203ADE4,
    party_menu=0x0203B0A0,
    naming_screen=0x0203998C,
    cb2_overworld_basic=0x080565A8,
    species_names=0x08245EE0,
    move_names=0x08247094,
    items=0x083DB028,
    money=0x290,
    encryption_key=0xF20,
    primary_metatiles=640,
    attributes=(0x14, 4),
)
_FIRERED_REV1 = replace(
    _FIRERED,
    cb2_overworld_basic=0x080565BC,
    species_names=0x08245F50,
    move_names=0x08247104,
    items=0x083DB098,
)
_EMERALD = Symbols(
    main=0x030022C0,
    tasks=0x03005E00,
    save_block1_ptr=0x03005D8C,
    templates=0xC70,
    lock_field_controls=0x03000F2C,
    in_help_system=None,
    vmap=0x03005DC0,
    map_header=0x02037318,
    object_events=0x02037350,
    player_avatar=0x02037590,
    text_printers=0x020201B0,
    string_var4=0x02021FC4,
    displayed_string_battle=0x02022E2C,
    battle_type_flags=0x02022FEC,
    battle_mons=0x02024084,
    battlers_count=0x0202406C,
    battle_outcome=0x0202433A,
    player_party=0x020244EC,
    bag_pockets=0x02039DD8,
    action_selection_cursor=0x020244AC,
    move_selection_cursor=0x020244B0,
    menu=0x0203CD90,
    party_menu=0x0203CEC8,
    naming_screen=0x02039F94,
    cb2_overworld_basic=0x08085E50,
    species_names=0x083185C8,
    move_names=0x0831977C,
    items=0x085839A0,
    money=0x490,
    encryption_key=0xAC,
    primary_metatiles=512,
    attributes=(0x10, 2),
)
_FIRERED_FR = replace(
    _FIRERED,
    alphabet=FRENCH,
    main=0x03003040,
    tasks=0x03004FE0,
    save_block1_ptr=0x03004F58,
    vmap=0x03004F90,
    cb2_overworld_basic=0x08056688,
    species_names=0x082402EC,
    move_names=0x082414A0,
    items=0x083D3324,
)
_RUBY_REV2 = replace(
    _EMERALD,
    main=0x03001770,
    tasks=0x03004B20,
    save_block1_ptr=0x02025734,
    templates=0xC20,
    lock_field_controls=0x030006A4,
    in_help_system=None,
    vmap=0x03004870,
    map_header=0x0202E828,
    object_events=0x030048A0,
    player_avatar=0x0202E858,
    text_printers=0x0202E908,
    string_var4=0x020234CC,
    displayed_string_battle=0x020238CC,
    battle_type_flags=0x020239F8,
    battle_mons=0x02024A80,
    battlers_count=0x02024A68,
    battle_outcome=0x02024D26,
    player_party=0x03004360,
    bag_pockets=0x083C1634,
    action_selection_cursor=0x02024E60,
    move_selection_cursor=0x02024E64,
    menu=0x030006B0,
    party_menu=0,
    naming_screen=0x083CE230,
    cb2_overworld_basic=0x080543B8,
    species_names=0x081F7184,
    move_names=0x081F8338,
    items=0x083C5580,
)
RUBY = "5b64eacf892920518db4ec664e62a086dd5f5bc8"
CARTRIDGES = {
    "fc663907256f06a3a09e2d6b967bc9af4919f111": _FIRERED_FR,
    RUBY: _RUBY_REV2,
    "41cb23d8dccc8ebd7c649cd8fbb58eeace6e2fdc": _FIRERED,
    "dd5945db9b930750cb39d00c84da8571feebf417": _FIRERED_REV1,
    "f3ae088181bf583e55daf962a92bb46f4f1d07b7": _EMERALD,
}
