/* The two objects at fixed addresses, and every offset that the decoder relies on. */
#include "state.h"

__attribute__((section(".bss.game"))) Game game;

__attribute__((section(".catalogue")))
const Catalogue catalogue = {maps, looks, species, moves, items, type_names};

#define AT(type, field, offset) _Static_assert(offsetof(type, field) == (offset), #type "." #field)
#define SIZE(type, size) _Static_assert(sizeof(type) == (size), #type)

AT(Game, flags, 4);
AT(Game, screen, 8);
AT(Game, map, 11);
AT(Game, visited, 14);
AT(Game, bag, 18);
AT(Game, name, 20);
AT(Game, party, 28);
AT(Game, battle, 44);
AT(Game, keyboard, 56);
AT(Game, actors, 68);
AT(Game, dialog, 164);
AT(Game, menu, 296);
AT(Actor, present, 7);
AT(Battle, foe, 4);
AT(Dialog, lines, 4);
AT(Menu, entries, 52);
AT(Map, people_count, 28);
AT(Map, seams, 32);
AT(Layout, stride, 12);
AT(Metatile, ground, 16);
AT(Person, flag, 6);
AT(Species, moves, 10);
SIZE(Actor, 12);
SIZE(Critter, 8);
SIZE(Entry, 32);
SIZE(Map, 36);
SIZE(Metatile, 20);
SIZE(Person, 12);
SIZE(Event, 8);
SIZE(Warp, 6);
SIZE(Look, 8);
SIZE(Species, 16);
SIZE(Move, 8);
SIZE(Item, 8);
