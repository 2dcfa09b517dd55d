/* The front layer as a bitmap: boxes and proportional text. A word holds eight pixels. */
#include "assets.h"
#include "engine.h"
#include "hardware.h"

static volatile u32 *word_at(int x, int y)
{
    return CHARBLOCK(0) + (x >> 3) * 160 + y;
}

static void blend(volatile u32 *word, u32 mask, Ink ink)
{
    *word = (*word & ~mask) | (ink * 0x11111111u & mask);
}

void fill(Box box, Ink ink)
{
    int right = box.x + box.width;
    for (int x = box.x; x < right; x = (x | 7) + 1) {
        u32 mask = ~0u << (x & 7) * 4;
        if (right <= (x | 7))
            mask &= ~(~0u << (right & 7) * 4);
        volatile u32 *word = word_at(x, box.y), *end = word + box.height;
        if (mask == ~0u)
            while (word < end)
                *word++ = ink * 0x11111111u;
        while (word < end)
            blend(word++, mask, ink);
    }
}

void draw_window(Box box)
{
    static const Ink rings[] = {NAVY, BLUE, PALE_BLUE};
    fill((Box){box.x + 1, box.y + 1, box.width - 2, box.height - 2}, WHITE);
    for (int ring = 0; ring < COUNT(rings); ring++) {
        int cut = ring != 1; /* Rounds the corners. */
        fill((Box){box.x + cut, box.y, box.width - 2 * cut, 1}, rings[ring]);
        fill((Box){box.x + cut, box.y + box.height - 1, box.width - 2 * cut, 1}, rings[ring]);
        fill((Box){box.x, box.y + 1, 1, box.height - 2}, rings[ring]);
        fill((Box){box.x + box.width - 1, box.y + 1, 1, box.height - 2}, rings[ring]);
        box = (Box){box.x + 1, box.y + 1, box.width - 2, box.height - 2};
    }
}

static void draw_glyph(int x, int y, const Glyph *glyph, Ink ink)
{
    volatile u32 *word = word_at(x, y);
    int shift = (x & 7) * 4;
    for (int row = 0; row < GLYPH_ROWS; row++, word++) {
        u32 mask = glyph->rows[row];
        if (mask)
            blend(word, mask << shift, ink);
        if (shift && mask >> (32 - shift))
            blend(word + 160, mask >> (32 - shift), ink);
    }
}

int draw_letter(int x, int y, char letter, Ink ink)
{
    const Glyph *glyph = &font[(u8)letter];
    draw_glyph(x + 1, y + 1, glyph, ink == WHITE || ink == YELLOW ? INK : LIGHT_GREY);
    draw_glyph(x, y, glyph, ink);
    return x + glyph->advance;
}

int draw_text(int x, int y, const char *text, Ink ink)
{
    while (*text)
        x = draw_letter(x, y, *text++, ink);
    return x;
}

int text_width(const char *text)
{
    int width = 0;
    while (*text)
        width += font[(u8)*text++].advance;
    return width;
}
