/* Menus in the order that the real games have them. */
#include "trials.h"

#define LIST_BOX ((Box){2, 2, 156, 72})
#define CHOOSE(kind, ...)                                                                          \
    choose(kind, (const char *const[]){__VA_ARGS__}, COUNT(((const char *const[]){__VA_ARGS__})))

static int pick_listed(MenuKind kind, int cursor)
{
    int choice = pick(kind, LIST_BOX, cursor);
    fill(LIST_BOX, CLEAR);
    return choice;
}

static int pick_member(MenuKind kind)
{
    new_menu();
    for (int slot = 0; slot < game.party_size; slot++)
        add_entry(name_of(&game.party[slot]));
    return pick_listed(kind, 0);
}

static void swap(int slot, int other)
{
    Critter member = game.party[slot];
    bool holds = extras.holds_tonic[slot];
    game.party[slot] = game.party[other];
    extras.holds_tonic[slot] = extras.holds_tonic[other];
    game.party[other] = member;
    extras.holds_tonic[other] = holds;
}

static bool fly(void)
{
    new_menu();
    add_entry(maps[MEADOW].name);
    if (game.visited >> FAR_SHORE & 1)
        add_entry(maps[FAR_SHORE].name);
    int choice = pick_listed(MENU_FLY, 0);
    if (choice != CANCELLED)
        go_to(choice ? FAR_SHORE : MEADOW, (Spot){3, 3}, SOUTH);
    return choice != CANCELLED;
}

/* These two say whether the start menu closes. */
static bool team(void)
{
    for (int slot; (slot = pick_member(MENU_PARTY)) != CANCELLED;) {
        int verb = game.party[slot].species == PIPWING ? CHOOSE(MENU_PARTY_ACTION, "SWITCH", "FLY")
                                                       : CHOOSE(MENU_PARTY_ACTION, "SWITCH");
        if (verb == 1 && fly())
            return true;
        int other = verb == 0 ? pick_member(MENU_PARTY) : CANCELLED;
        if (other != CANCELLED)
            swap(slot, other);
    }
    return false;
}

static bool bag(void)
{
    for (;; close_dialog()) {
        new_menu();
        add_entry(items[OLD_ROD].name);
        if (game.bag[TONIC])
            add_entry(items[TONIC].name);
        int choice = pick_listed(MENU_BAG, 0), slot;
        if (choice == CANCELLED)
            return false;
        if (CHOOSE(MENU_ITEM_ACTION, choice ? "GIVE" : "USE") == CANCELLED)
            continue;
        if (!choice && tile_at(beside(PLAYER->at, PLAYER->facing))->ground == GROUND_WATER) {
            say("Nothing bites.");
            return true;
        }
        if (!choice) {
            say("There is no water here.");
        } else if ((slot = pick_member(MENU_PARTY)) != CANCELLED) {
            game.bag[TONIC]--;
            extras.holds_tonic[slot] = true;
            say("%s holds the TONIC.", name_of(&game.party[slot]));
        }
    }
}

static void options(void)
{
    static const char *const rows[OPTIONS][3] = {{"TEXT SPEED", "slow", "fast"},
                                                 {"BATTLE SCENE", "on", "off"},
                                                 {"BATTLE STYLE", "shift", "set"}};
    for (int choice = 0;; extras.options[choice] ^= 1) {
        new_menu();
        for (int row = 0; row < OPTIONS; row++)
            FORMAT(add_entry(rows[row][0])->detail, "%s", rows[row][1 + extras.options[row]]);
        if ((choice = pick_listed(MENU_OPTIONS, choice)) == CANCELLED)
            return;
    }
}

void start_menu(void)
{
    for (int choice; (choice = CHOOSE(MENU_START, "TEAM", "BAG", "OPTION")) != CANCELLED;) {
        if (choice == 2)
            options();
        else if (choice ? bag() : team())
            return;
    }
}

void nurse(void)
{
    if (!ask("Shall I see to your team?"))
        return;
    for (Critter *member = game.party; member < game.party + game.party_size; member++) {
        member->hp = member->max_hp;
        for (int slot = 0; slot < MOVE_SLOTS; slot++)
            member->pp[slot] = moves[species[member->species].moves[slot]].pp;
    }
    say("All rested!");
}

static void deposit(void)
{
    for (int slot; (slot = pick_member(MENU_PARTY_BY_BOX)) != CANCELLED;) {
        if (game.party_size == 1 || CHOOSE(MENU_CHOICE, "DEPOSIT") || CHOOSE(MENU_BOX, "CONFIRM"))
            continue;
        swap(slot, --game.party_size);
        extras.boxed = game.party[game.party_size];
    }
}

static void withdraw(void)
{
    while (extras.boxed.level && CHOOSE(MENU_BOX, "BOX SLOT 0") == 0) {
        if (CHOOSE(MENU_CHOICE, "WITHDRAW") == 0) {
            game.party[game.party_size++] = extras.boxed;
            extras.boxed.level = 0;
            CHOOSE(MENU_BOX, "CANCEL");
        }
    }
}

void computer(void)
{
    while (CHOOSE(MENU_CHOICE, "THE BOX", "LOG OFF") == 0)
        for (int task; (task = CHOOSE(MENU_CHOICE, "WITHDRAW", "DEPOSIT")) != CANCELLED;)
            (task ? deposit : withdraw)();
}
