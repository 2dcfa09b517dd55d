/* The loops of draw.c. A lane is one of mGBA's pixels: a colour under a byte of flags. */
#pragma once

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))
#define AVX2_INLINE AVX2 __attribute__((always_inline)) static inline

/* Comparisons give masks, whose lanes are all ones or all zeros. */
typedef uint32_t Lanes __attribute__((vector_size(32), aligned(4)));
typedef uint16_t Halves __attribute__((vector_size(32)));
#define MASK(...) ((Lanes) (__VA_ARGS__))

AVX2_INLINE Lanes pick(Lanes mask, Lanes set, Lanes clear) {
	return (Lanes) _mm256_blendv_ps((__m256) clear, (__m256) set, (__m256) mask);
}

AVX2_INLINE bool any(Lanes mask) {
	return _mm256_movemask_ps((__m256) mask);
}

AVX2_INLINE Lanes has(Lanes pixels, uint32_t flag) {
	return MASK((pixels & flag) == flag);
}

AVX2_INLINE Lanes look_up(const mColor* palette, Lanes index) {
	Lanes low = (Lanes) _mm256_permutevar8x32_epi32((__m256i) * (const Lanes*) palette, (__m256i) index);
	Lanes high = (Lanes) _mm256_permutevar8x32_epi32((__m256i) * (const Lanes*) (palette + 8), (__m256i) index);
	return pick(index << 28, high, low);
}

/* Which of the eight pixels from `x` on are in the span being drawn. The others are written back
 * unchanged, and lie within the renderer even at the ends of the row. */
AVX2_INLINE Lanes in_span(int x, int start, int end) {
	return MASK((Lanes) { 0, 1, 2, 3, 4, 5, 6, 7 } + (uint32_t) (x - start) < (uint32_t) (end - start));
}

/* mColorMix5Bit */
AVX2_INLINE Lanes mix(const struct GBAVideoSoftwareRenderer* renderer, Lanes a, Lanes b) {
	__m256i most = _mm256_set1_epi16(0xFF);
	Halves outer = (Halves) (a & 0xFF00FF) * renderer->blda + (Halves) (b & 0xFF00FF) * renderer->bldb;
	Halves green = (Halves) (a >> 8 & 0xFF) * renderer->blda + (Halves) (b >> 8 & 0xFF) * renderer->bldb;
	return (Lanes) _mm256_min_epu16((__m256i) (outer >> 4), most) | (Lanes) _mm256_min_epu16((__m256i) (green >> 4), most) << 8;
}

/* _compositeBlendObjwin and its kin, for the lanes in `drawn`. */
AVX2_INLINE Lanes composite(const struct GBAVideoSoftwareRenderer* renderer, Lanes drawn, Lanes color, Lanes current, bool objwin) {
	Lanes behind = MASK(color >= current);
	Lanes front = (color & ~FLAG_TARGET_2) | (current & (objwin ? FLAG_OBJWIN : 0));
	Lanes result = pick(behind, current & (0x00FFFFFF | FLAG_REBLEND | FLAG_OBJWIN), front);
	/* Only a mask's top bit counts, so the flags are shifted there. */
	Lanes blended = drawn & behind & current << 6 & color << 7;
	if (any(blended)) {
		result = pick(blended, mix(renderer, current, color), result);
	}
	return pick(drawn, result, current);
}

AVX2_INLINE void tile_row(struct GBAVideoSoftwareRenderer* renderer, const struct GBAVideoSoftwareBackground* layer, int y, bool objwin, bool variant) {
	static const Lanes shifts[2] = { { 0, 4, 8, 12, 16, 20, 24, 28 }, { 28, 24, 20, 16, 12, 8, 4, 0 } };
	const uint16_t* vram = renderer->d.vram;
	const int start = renderer->start, end = renderer->end;
	const uint32_t flags = layer->flags, characters = layer->charBase;
	y += layer->y;
	const uint16_t* map = &vram[layer->screenBase / 2 + 4 * ((y & 0xF8) + (layer->size < 2 ? 0 : (y & 0x100) << (layer->size & 1)))];
	const unsigned second_map = layer->size & 1 ? 0x20 : 0;
	bool fades = renderer->blendEffect == BLEND_BRIGHTEN || renderer->blendEffect == BLEND_DARKEN;
	bool objwin_variant = fades && layer->target1 && GBAWindowControlIsBlendEnable(renderer->objwin.packed);

	unsigned column = (start + layer->x) >> 3;
	for (int x = start - ((start + layer->x) & 7); x < end; x += 8, ++column) {
		unsigned entry = map[(column & 0x1F) + ((column & second_map) << 5)];
		unsigned address = characters + (GBA_TEXT_MAP_TILE(entry) << 5) + ((GBA_TEXT_MAP_VFLIP(entry) ? ~y : y) & 7) * 4;
		uint32_t nibbles = ((const uint32_t*) vram)[address / 4];
		if (!nibbles) {
			continue;
		}
		Lanes* pixels = (Lanes*) (renderer->row + x);
		Lanes current = *pixels, index = nibbles >> shifts[!!GBA_TEXT_MAP_HFLIP(entry)] & 0xF;
		Lanes drawn = ~(MASK(index == 0) | MASK(current >> 25 == 0));
		if (UNLIKELY(x < start || x + 8 > end)) {
			drawn &= in_span(x, start, end);
		} else if (UNLIKELY(address >= 0x10000)) {
			continue;
		}
		unsigned palette = GBA_TEXT_MAP_PALETTE(entry) << 4;
		Lanes normal = look_up(&renderer->normalPalette[palette], index), color = normal;
		if (variant) {
			Lanes reblends = MASK((current & (FLAG_IS_BACKGROUND | FLAG_REBLEND)) == FLAG_REBLEND);
			color = pick(reblends, normal, look_up(&renderer->variantPalette[palette], index));
		}
		color |= flags;
		if (objwin) {
			Lanes inside = has(current, FLAG_OBJWIN);
			if (!layer->objwinForceEnable) {
				drawn &= layer->objwinOnly ? ~inside : inside;
			}
			Lanes shown = objwin_variant ? look_up(&renderer->variantPalette[palette], index) : normal;
			color = pick(inside, shown | layer->objwinFlags, color);
		}
		*pixels = composite(renderer, drawn, color, current, objwin);
	}
}

/* GBAVideoSoftwareRendererDrawBackgroundMode0, for 16 colours and no mosaic. */
AVX2 static void avx2_tiles(struct GBAVideoSoftwareRenderer* renderer, const struct GBAVideoSoftwareBackground* layer, int y) {
	if (GBARegisterDISPCNTIsObjwinEnable(renderer->dispcnt)) {
		tile_row(renderer, layer, y, true, layer->variant);
	} else if (layer->variant) {
		tile_row(renderer, layer, y, false, true);
	} else {
		tile_row(renderer, layer, y, false, false);
	}
}

/* GBAVideoSoftwareRendererPostprocessSprite */
AVX2 static void avx2_sprites(struct GBAVideoSoftwareRenderer* renderer, unsigned priority) {
	bool objwin = GBARegisterDISPCNTIsObjwinEnable(renderer->dispcnt);
	bool outside = GBAWindowControlIsObjEnable(renderer->currentWindow.packed);
	bool inside = objwin ? GBAWindowControlIsObjEnable(renderer->objwin.packed) : outside;
	for (int x = renderer->start; x < renderer->end; x += 8) {
		Lanes color = *(Lanes*) (renderer->spriteLayer + x) & ~FLAG_OBJWIN;
		Lanes drawn = ~has(color, FLAG_UNWRITTEN) & MASK(color >> OFFSET_PRIORITY == priority);
		if (any(drawn)) {
			Lanes* pixels = (Lanes*) (renderer->row + x);
			Lanes in_objwin = has(*pixels, FLAG_OBJWIN);
			drawn &= in_span(x, renderer->start, renderer->end) & ((in_objwin & -(uint32_t) inside) | (~in_objwin & -(uint32_t) outside));
			*pixels = composite(renderer, drawn, color | FLAG_TARGET_2 * renderer->target2Obj, *pixels, objwin);
		}
	}
}

AVX2 static void avx2_picture(const mColor* pixels, uint8_t* rgb) {
	const __m256i bytes = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0));
	const __m256i words = _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0);
	for (int i = 0; i < PIXELS; i += 8) {
		__m256i packed = _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8((__m256i) * (const Lanes*) &pixels[i], bytes), words);
		_mm_storeu_si128((__m128i*) &rgb[3 * i], _mm256_castsi256_si128(packed));
		_mm_storel_epi64((__m128i*) &rgb[3 * i + 16], _mm256_extracti128_si256(packed, 1));
	}
}
