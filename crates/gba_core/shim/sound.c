/* mGBA's sample event, with the same samples. mGBA runs and mixes the four tone channels for every
 * sample, and here that is done only when one of them has a step due. */
#include "machine.h"

#define EVENT_PERIOD (GBA_ARM7TDMI_FREQUENCY / 0x4000)
/* mGBA brings a silent square wave up to date after this long. */
#define LONGEST_REST 0x40000000

static int32_t sooner(int32_t one, int32_t other) {
	return one < other ? one : other;
}

static int32_t square_rests(const struct GBAudio* psg, const struct GBAudioSquareChannel* square, bool playing, int32_t time) {
	bool heard = playing && square->envelope.dead != 2;
	return (heard ? 4 * (2048 - square->control.frequency) * psg->timingFactor : LONGEST_REST) - (time - square->lastUpdate);
}

/* For how many cycles from `time` on GBAudioRun would change nothing. */
static int32_t tones_rest(const struct GBAudio* psg, int32_t time) {
	int32_t rest = sooner(square_rests(psg, &psg->ch1, psg->playingCh1, time), square_rests(psg, &psg->ch2, psg->playingCh2, time));
	if (psg->playingCh3) {
		rest = sooner(rest, psg->ch3.nextUpdate - time);
	}
	if (psg->playingCh4) {
		int32_t period = ((psg->ch4.ratio ? 2 * psg->ch4.ratio : 1) << psg->ch4.frequency) * 8 * psg->timingFactor;
		rest = sooner(rest, period - (time - psg->ch4.lastEvent));
	}
	return rest;
}

/* _applyBias, at full volume. */
static int16_t clip(int level, int bias) {
	level += bias;
	return ((level < 0 ? 0 : sooner(level, 0x3FF)) - bias) * 48;
}

static void sample_event(struct mTiming* timing, void* context, uint32_t late) {
	struct Machine* m = MACHINE_OF(context, gba.audio);
	struct GBAAudio* audio = context;
	const int count = 2 << GBARegisterSOUNDBIASGetResolution(audio->soundbias), interval = audio->sampleInterval;
	const int32_t start = audio->lastSample;
	if (m->stock || audio->sampleIndex || (int32_t) (now(m) - late - start) < count * interval) {
		m->stock_sample(timing, context, late);
		return;
	}
	const int bias = GBARegisterSOUNDBIASGetBias(audio->soundbias);
	const int a = 2 << audio->volumeChA, a_left = a * audio->chALeft, a_right = a * audio->chARight;
	const int b = 2 << audio->volumeChB, b_left = b * audio->chBLeft, b_right = b * audio->chBRight;
	int16_t left, right;
	int32_t rest = tones_rest(&audio->psg, start);
	for (int i = 0; i < count; ++i, rest -= interval) {
		bool is_due = rest <= 0;
		if (is_due) {
			GBAudioRun(&audio->psg, start + i * interval, 0xF);
			rest = tones_rest(&audio->psg, start + i * interval);
		}
		if (is_due || !i) {
			GBAudioSamplePSG(&audio->psg, &left, &right);
			left >>= 4 - audio->volume;
			right >>= 4 - audio->volume;
		}
		int from_a = audio->chA.samples[i], from_b = audio->chB.samples[i];
		audio->currentSamples[i].left = clip((int16_t) (left + from_a * a_left + from_b * b_left), bias);
		audio->currentSamples[i].right = clip((int16_t) (right + from_a * a_right + from_b * b_right), bias);
	}
	audio->lastSample += EVENT_PERIOD;
	memset(audio->chA.samples, audio->chA.samples[count - 1], sizeof(audio->chA.samples));
	memset(audio->chB.samples, audio->chB.samples[count - 1], sizeof(audio->chB.samples));
	mAudioBufferWrite(&audio->psg.buffer, (int16_t*) audio->currentSamples, count);
	mTimingSchedule(timing, &audio->sampleEvent, EVENT_PERIOD - late);
}

void sound_init(struct Machine* m) {
	m->stock_sample = m->gba.audio.sampleEvent.callback;
	m->gba.audio.sampleEvent.callback = sample_event;
}
