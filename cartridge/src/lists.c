/* The start menu, the party and the bag. */
#include "assets.h"
#include "team.h"
#include "world.h"

#define LIST_BOX ((Box){2, 34, 156, 57})

static int shown_slot;

static void paint_member(void)
{
    if (game.menu.kind == MENU_PARTY)
        shown_slot = game.menu.cursor;
    if (shown_slot < game.party_size)
        put_sprite(species[game.party[shown_slot].species].sprite, 168, 2, SPRITE_LARGE);
}

static void open_list(const char *heading, Painter *painter)
{
    open_backdrop(SCREEN_LIST, &backdrop_cloth, painter);
    draw_window((Box){2, 6, 60, 25});
    draw_text(18, 15, heading, NAVY);
}

static int pick_member(int cursor, const char *prompt)
{
    close_dialog();
    new_menu();
    for (const Critter *member = game.party; member < game.party + game.party_size; member++)
        FORMAT(add_entry(name_of(member))->detail, "Lv%d  %d/%d", member->level, member->hp,
               member->max_hp);
    add_entry("CANCEL");
    FORMAT(game.menu.text, "%s", prompt);
    draw_window(TEXT_BOX);
    draw_text(14, 125, prompt, INK);
    shown_slot = cursor;
    int slot = pick(MENU_PARTY, LIST_BOX, cursor);
    return slot < game.party_size ? slot : CANCELLED;
}

static bool can_send_in(int slot)
{
    const Critter *member = &game.party[slot];
    if (!member->hp)
        say("%s is too tired to fight!", name_of(member));
    else if (slot == game.battle.active)
        say("%s is already out!", name_of(member));
    return member->hp && slot != game.battle.active;
}

int open_party(bool forced)
{
    const char *verb = !game.battle.kind ? "LEAD" : forced ? "SEND OUT" : "SHIFT";
    const char *const actions[] = {verb, "CANCEL"};
    open_list("TEAM", paint_member);
    for (int cursor = 0;;) {
        int slot = pick_member(cursor, "Choose a critter.");
        if (slot == CANCELLED && !forced)
            return CANCELLED;
        if (slot == CANCELLED)
            continue;
        cursor = slot;
        if (choose(MENU_PARTY_ACTION, actions, COUNT(actions)) != 0)
            continue;
        if (!game.battle.kind) {
            Critter leader = game.party[slot];
            game.party[slot] = game.party[0];
            game.party[0] = leader;
            cursor = 0;
        } else if (can_send_in(slot)) {
            return slot;
        }
    }
}

int pick_item(Box box)
{
    ItemId listed[ITEM_COUNT];
    int count = 0;
    new_menu();
    for (ItemId item = 0; item < ITEM_COUNT; item++) {
        if (game.bag[item]) {
            listed[count++] = item;
            FORMAT(add_entry(items[item].name)->detail, "x%d", game.bag[item]);
        }
    }
    add_entry("CANCEL");
    int choice = pick(MENU_BAG, box, 0);
    return choice == CANCELLED || choice == count ? CANCELLED : listed[choice];
}

static bool use(ItemId item)
{
    if (!game.party_size) {
        say("You have no critter to give it to.");
        return false;
    }
    open_list("TEAM", paint_member);
    int slot = pick_member(0, "Give it to which critter?");
    if (slot == CANCELLED)
        return false;
    Critter *member = &game.party[slot];
    int gain = member->hp ? min(items[item].healing, member->max_hp - member->hp) : 0;
    if (!gain) {
        say("That would do no good.");
        return false;
    }
    game.bag[item]--;
    member->hp += gain;
    say("%s got back %d HP.", name_of(member), gain);
    return true;
}

bool open_bag(void)
{
    static const char *const actions[] = {"USE", "CANCEL"};
    open_list("BAG", NULL);
    for (int item; (item = pick_item(LIST_BOX)) != CANCELLED;) {
        if (choose(MENU_ITEM_ACTION, actions, COUNT(actions)) != 0)
            continue;
        if (use(item) && game.battle.kind)
            return true;
        open_list("BAG", NULL);
    }
    return false;
}

void start_menu(void)
{
    enum { TEAM, BAG };
    static const char *const labels[] = {"TEAM", "BAG", "EXIT"};
    int first = game.party_size ? TEAM : BAG;
    for (;;) {
        int choice = choose(MENU_START, labels + first, COUNT(labels) - first);
        if (choice == CANCELLED || first + choice > BAG)
            return;
        if (first + choice == TEAM)
            open_party(false);
        else
            open_bag();
        open_field();
    }
}
