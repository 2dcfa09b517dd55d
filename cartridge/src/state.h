/* The game's state and its tables. The decoder (crates/gba_core/src/games/practice) reads these
 * very structures, so layout.c pins their offsets. Each enum takes one byte. */
#pragma once

#include "art.h"

typedef enum { NORTH, SOUTH, WEST, EAST, NOWHERE } Direction;

typedef enum {
    SCREEN_DARK,
    SCREEN_STORY,
    SCREEN_FIELD,
    SCREEN_KEYBOARD,
    SCREEN_BATTLE,
    SCREEN_LIST,
    SCREEN_TELESCOPE,
} Screen;

/* Who reads the buttons on the next frame. */
typedef enum { NOBODY, WALKER, CHOOSER, READER, PRINTER, ODDITY } Listener;

typedef enum {
    FLAG_NEVER,
    FLAG_LEFT_HOME,
    FLAG_STARTER,
    FLAG_RIVAL_BATTLE,
    FLAG_TOWER,
    FLAG_WARDEN,
    FLAG_COMPLETE,
    FLAG_GRANS_TONIC,
    FLAG_PARCEL,
    FLAG_DOORMAN,
} Flag;

typedef enum { BEDROOM, HOME, TOWN, WORKSHOP, SHOP, HALL, TRAIL, TOWER, MAP_COUNT } MapId;
typedef enum { CINDLE, PUDDLET, BURRLY, PIPWING, PEBBIT, MOTHWICK } SpeciesId;
typedef enum { PLAIN, FLAME, TIDE, LEAF } Type;
typedef enum { TONIC, PLUM_TART, ITEM_COUNT } ItemId;
typedef enum { NO_MOVE, BUMP, CINDER_PUFF, SPLISH, BURR_TOSS, FLAP, STARE, HUM, FLOUNDER } MoveId;

typedef enum {
    LOOK_HERO,
    LOOK_GRAN,
    LOOK_KEEPER,
    LOOK_RIVAL,
    LOOK_CLERK,
    LOOK_GIRL,
    LOOK_DOORMAN,
    LOOK_WARDEN,
    LOOK_TINKER,
    LOOK_PARCEL, /* From here on, things with one frame. */
    LOOK_LANTERN,
} LookId;

typedef enum {
    MENU_NONE,
    MENU_TITLE,
    MENU_YES_NO,
    MENU_CHOICE,
    MENU_START,
    MENU_PARTY,
    MENU_PARTY_ACTION,
    MENU_BAG,
    MENU_ITEM_ACTION,
    MENU_SHOP,
    MENU_WARES,
    MENU_QUANTITY,
    MENU_BATTLE_ACTION,
    MENU_BATTLE_MOVE,
    MENU_OPTIONS,
    MENU_FLY,
    MENU_BOX,
    MENU_PARTY_BY_BOX,
} MenuKind;

typedef enum { NO_BATTLE, WILD_BATTLE, TRAINER_BATTLE } BattleKind;
typedef enum { UNDECIDED, WON, LOST, FLED } Outcome;
typedef enum { BY_STEP, BY_DOOR, BY_MAT, BY_TOUCH, BY_SCRIPT } Trigger;

enum { PARTY_SIZE = 2, MOVE_SLOTS = 4, NAME_LENGTH = 7, MOST_ACTORS = 8, MOST_ENTRIES = 6 };

/* ---- Tables in ROM ---- */

typedef void Script(void);

typedef struct {
    s8 x, y;
} Spot;

typedef struct {
    Spot at;
    Spot after; /* The place once `flag` is set; (0, 0) for gone. */
    Direction facing;
    LookId look;
    Flag flag;
    bool wanders;
    Script *script;
} Person;

/* A sign, which runs on A, or a trap, which runs underfoot. A trap with no script is glass. */
typedef struct {
    Spot at;
    Script *script;
} Event;

typedef struct {
    Spot at;
    Trigger trigger;
    MapId map;
    Spot to;
} Warp;

typedef struct {
    const char *id, *name;
    const Layout *layout;
    const Person *people;
    const Event *signs, *traps;
    const Warp *warps;
    u8 people_count, signs_count, traps_count, warps_count;
    MapId seams[2]; /* To the north and south; 0 for none. */
} Map;

typedef struct {
    const char *name;
    const u32 *sprite;
} Look;

typedef struct {
    const char *name;
    const u32 *sprite;
    Type type;
    u8 base_hp;
    MoveId moves[MOVE_SLOTS];
} Species;

typedef struct {
    const char *name;
    Type type;
    u8 power, pp;
} Move;

typedef struct {
    const char *name;
    u16 price;
    u8 healing;
} Item;

typedef struct {
    const Map *maps;
    const Look *looks;
    const Species *species;
    const Move *moves;
    const Item *items;
    const char *const *types;
} Catalogue;

/* ---- State in RAM ---- */

typedef struct {
    Spot at, from;
    Direction facing;
    u8 elevation;
    LookId look;
    bool present;
    u8 pixels_left, pace, lift, steps;
} Actor;

typedef struct {
    SpeciesId species;
    u8 level, hp, max_hp;
    u8 pp[MOVE_SLOTS];
} Critter;

typedef struct {
    BattleKind kind;
    Outcome outcome;
    u8 active, escapes_tried;
    Critter foe;
} Battle;

typedef struct {
    u8 page, column, row;
    bool guest_book;
    char typed[NAME_LENGTH + 1];
} Keyboard;

typedef struct {
    bool open, printing, scrolled, hurried;
    char lines[2][64];
} Dialog;

typedef struct {
    char label[16], detail[16];
} Entry;

typedef struct {
    MenuKind kind; /* Set only while the menu takes input. */
    u8 count, cursor, amount;
    char text[48];
    Entry entries[MOST_ENTRIES];
} Menu;

typedef struct {
    u32 random, flags;
    Screen screen;
    Listener listener;
    bool gathering_entropy;
    MapId map;
    bool moving;
    u8 party_size;
    u16 visited, money;
    u8 bag[ITEM_COUNT];
    char name[NAME_LENGTH + 1];
    Critter party[PARTY_SIZE];
    Battle battle;
    Keyboard keyboard;
    Actor actors[MOST_ACTORS]; /* The player, then the map's people. */
    Dialog dialog;
    Menu menu;
} Game;

extern Game game;
extern const Catalogue catalogue;
extern const Map maps[];
extern const Look looks[];
extern const Species species[];
extern const Move moves[];
extern const Item items[];
extern const char *const type_names[];

static inline bool has(Flag flag)
{
    return game.flags >> flag & 1;
}

static inline void set(Flag flag)
{
    game.flags |= 1u << flag;
}
