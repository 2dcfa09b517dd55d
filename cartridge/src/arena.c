/* The battle screen: two critters and their health. */
#include "assets.h"
#include "team.h"

enum { BAR_WIDTH = 72, OFFSTAGE = 128, SLIDE_PIXELS = 8 };

static const Box panels[] = {[OURS] = {130, 75, 106, 39}, [THEIRS] = {6, 8, 106, 30}};

static struct {
    bool on_stage, blinking;
    int retreat; /* Pixels away from the opponent. */
} poses[2];

Critter *fighter(Side side)
{
    return side == OURS ? &game.party[game.battle.active] : &game.battle.foe;
}

static void paint_fighters(void)
{
    for (Side side = OURS; side <= THEIRS; side++) {
        if (!poses[side].on_stage || (poses[side].blinking && ticks & 4))
            continue;
        const u32 *image = species[fighter(side)->species].sprite;
        int bob = (ticks + side * 16) >> 5 & 1;
        if (side == OURS)
            put_sprite(image, 28 - poses[side].retreat, 48 + bob, SPRITE_LARGE | SPRITE_FLIPPED);
        else
            put_sprite(image, 144 + poses[side].retreat, 4 + bob, SPRITE_LARGE);
    }
}

static void draw_health(Side side)
{
    const Critter *critter = fighter(side);
    int x = panels[side].x + 25, y = panels[side].y + 18;
    int filled = (critter->hp * BAR_WIDTH + critter->max_hp - 1) / critter->max_hp;
    fill((Box){x - 1, y, BAR_WIDTH + 2, 5}, DARK_GREY);
    fill((Box){x, y + 1, filled, 3}, filled > BAR_WIDTH / 2   ? GREEN
                                     : filled > BAR_WIDTH / 5 ? YELLOW
                                                              : RED);
    if (side == OURS) {
        char text[8];
        FORMAT(text, "%d/%d", critter->hp, critter->max_hp);
        fill((Box){x + 32, y + 7, 42, 8}, WHITE);
        draw_text(x + BAR_WIDTH - text_width(text), y + 7, text, INK);
    }
}

void draw_panel(Side side)
{
    Box box = panels[side];
    int y = box.y + 7;
    char level[8];
    FORMAT(level, "Lv%d", fighter(side)->level);
    draw_window(box);
    draw_text(box.x + 8, y, name_of(fighter(side)), INK);
    draw_text(box.x + box.width - 8 - text_width(level), y, level, BLUE);
    draw_text(box.x + 8, y + 10, "HP", ORANGE);
    draw_health(side);
}

void open_arena(void)
{
    open_backdrop(SCREEN_BATTLE, &backdrop_arena, paint_fighters);
    for (Side side = OURS; side <= THEIRS; side++)
        if (poses[side].on_stage)
            draw_panel(side);
}

void empty_arena(void)
{
    memset(poses, 0, sizeof poses);
}

static void slide_to(Side side, int retreat, int pixels)
{
    fade_in();
    while (poses[side].retreat != retreat) {
        poses[side].retreat += poses[side].retreat < retreat ? pixels : -pixels;
        wait(1);
    }
}

void enter_arena(Side side)
{
    poses[side].on_stage = true;
    poses[side].retreat = OFFSTAGE;
    slide_to(side, 0, SLIDE_PIXELS);
    draw_panel(side);
}

void leave_arena(Side side)
{
    slide_to(side, OFFSTAGE, SLIDE_PIXELS);
    poses[side].on_stage = false;
    fill(panels[side], CLEAR);
}

void lunge(Side side)
{
    slide_to(side, -16, 4);
    slide_to(side, 0, 4);
}

void wound(Side side, int points)
{
    thud();
    poses[side].blinking = true;
    for (points = min(points, fighter(side)->hp); points > 0; points--) {
        fighter(side)->hp--;
        draw_health(side);
        wait(2);
    }
    poses[side].blinking = false;
}
