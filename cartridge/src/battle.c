/* The rules of a battle. The player always moves first. */
#include "team.h"

enum { FIGHT, BAG, TEAM, RUN };
enum { REMARK_FRAMES = 30, PRIZE_PER_LEVEL = 50 };

/* A line that goes on by itself. */
#define remark(...) (show(__VA_ARGS__), wait(REMARK_FRAMES))

static Battle *const state = &game.battle;
static bool keen[2];
static int move_cursor;

static void attack(Side side, const Move *move)
{
    const char *name = name_of(fighter(side)), *whose = side == THEIRS ? "The foe " : "";
    remark("%s%s used %s!", whose, name, move->name);
    if (!move->power) {
        keen[side] = true;
        remark("%s%s looks keen!", whose, name);
        return;
    }
    int points = damage(fighter(side), move, fighter(!side));
    lunge(side);
    wound(!side, keen[side] ? points * 3 / 2 : points);
    keen[side] = false;
    Effect effect = effect_of(move, fighter(!side));
    if (effect != ORDINARY)
        remark(effect == STRONG ? "That really told!" : "It was half shrugged off.");
}

static void send_in(int slot)
{
    state->active = slot;
    keen[OURS] = false;
    move_cursor = 0;
    show("Your turn, %s!", name_of(fighter(OURS)));
    enter_arena(OURS);
    wait(REMARK_FRAMES);
}

/* The first member able to fight, or CANCELLED. */
static int first_able(void)
{
    for (int slot = 0; slot < game.party_size; slot++)
        if (game.party[slot].hp)
            return slot;
    return CANCELLED;
}

static int pick_command(void)
{
    static const char *const labels[] = {"FIGHT", "BAG", "TEAM", "RUN"};
    close_dialog();
    new_menu();
    for (int index = 0; index < COUNT(labels); index++)
        add_entry(labels[index]);
    FORMAT(game.menu.text, "What now, %s?", name_of(fighter(OURS)));
    draw_window((Box){2, 116, 127, 42});
    draw_text(14, 132, game.menu.text, INK);
    return pick(MENU_BATTLE_ACTION, (Box){130, 116, 108, 42}, FIGHT);
}

/* Each command says whether it spent the turn. */
static bool fight(void)
{
    Critter *critter = fighter(OURS);
    const MoveId *known = species[critter->species].moves;
    for (;;) {
        int pp_left = 0;
        close_dialog();
        new_menu();
        for (int slot = 0; slot < MOVE_SLOTS && known[slot]; slot++) {
            const Move *move = &moves[known[slot]];
            FORMAT(add_entry(move->name)->detail, "%d/%d", critter->pp[slot], move->pp);
            pp_left += critter->pp[slot];
        }
        if (!pp_left) {
            attack(OURS, &moves[FLOUNDER]);
            return true;
        }
        int slot = pick(MENU_BATTLE_MOVE, TEXT_BOX, move_cursor);
        if (slot == CANCELLED) {
            fill(TEXT_BOX, CLEAR);
            return false;
        }
        move_cursor = slot;
        if (critter->pp[slot]) {
            critter->pp[slot]--;
            attack(OURS, &moves[known[slot]]);
            return true;
        }
        say("That move has no PP left!");
    }
}

static bool use_bag(void)
{
    bool used = open_bag();
    open_arena();
    return used;
}

static bool shift(void)
{
    int slot = open_party(false);
    open_arena();
    if (slot == CANCELLED)
        return false;
    show("Take a rest, %s!", name_of(fighter(OURS)));
    leave_arena(OURS);
    send_in(slot);
    return true;
}

/* A first try fails one time in four, and a second never does. */
static bool run(void)
{
    if (state->kind == TRAINER_BATTLE) {
        say("It would be rude to run from a match!");
        return false;
    }
    if (state->escapes_tried++ || roll(&game.random, 4)) {
        state->outcome = FLED;
        say("You slipped away!");
    } else {
        remark("The way is blocked!");
    }
    return true;
}

static void win(const char *trainer)
{
    Critter *victor = fighter(OURS);
    leave_arena(THEIRS);
    say("The foe %s is worn out!", name_of(&state->foe));
    if (level_up(victor)) {
        draw_panel(OURS);
        say("%s rose to level %d!", name_of(victor), victor->level);
    }
    state->outcome = WON;
    if (trainer) {
        int prize = PRIZE_PER_LEVEL * state->foe.level;
        game.money = min(game.money + prize, MOST_MONEY);
        say("%s hands over $%d.", trainer, prize);
    }
}

static void replace_fainted(void)
{
    leave_arena(OURS);
    say("%s is worn out!", name_of(fighter(OURS)));
    if (first_able() == CANCELLED) {
        state->outcome = LOST;
        say("%s carries the critters home.", game.name);
        return;
    }
    int slot = open_party(true);
    open_arena();
    send_in(slot);
}

static void play_round(const char *trainer)
{
    static bool (*const commands[])(void) = {
        [FIGHT] = fight, [BAG] = use_bag, [TEAM] = shift, [RUN] = run};
    int command = pick_command();
    if (command == CANCELLED || !commands[command]() || state->outcome)
        return;
    if (!state->foe.hp) {
        win(trainer);
        return;
    }
    attack(THEIRS, &moves[species[state->foe.species].moves[roll(&game.random, 2)]]);
    if (!fighter(OURS)->hp)
        replace_fainted();
}

Outcome battle(const char *trainer, Critter foe)
{
    close_dialog();
    *state = (Battle){
        .kind = trainer ? TRAINER_BATTLE : WILD_BATTLE, .active = first_able(), .foe = foe};
    keen[THEIRS] = false;
    play(TUNE_BATTLE);
    fade_out();
    fade_in();
    empty_arena();
    open_arena();
    enter_arena(THEIRS);
    if (trainer)
        say("%s calls on %s!", trainer, name_of(&foe));
    else
        say("A wild %s leaps out!", name_of(&foe));
    send_in(state->active);
    while (!state->outcome)
        play_round(trainer);

    fade_out();
    game.screen = SCREEN_DARK;
    game.dialog.open = false;
    state->kind = NO_BATTLE;
    play(TUNE_VALE);
    return state->outcome;
}
