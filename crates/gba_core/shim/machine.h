/* One console. Rust sees it as an opaque pointer; src/emulator/machine.rs declares the calls. */
#pragma once

#include <mgba/internal/gba/gba.h>
#include <mgba/internal/gba/io.h>
#include <mgba/internal/gba/renderers/video-software.h>
#include <mgba/internal/gba/serialize.h>

#define PIXELS (GBA_VIDEO_HORIZONTAL_PIXELS * GBA_VIDEO_VERTICAL_PIXELS)

struct Machine {
	struct ARMCore cpu;
	struct GBA gba;
	struct mCPUComponent* components[CPU_COMPONENT_MAX];
	struct mRTCSource clock;
	struct GBAVideoSoftwareRenderer renderer;
	mColor pixels[PIXELS];
};

#define MACHINE_OF(pointer, member) \
	((struct Machine*) ((char*) (pointer) - offsetof(struct Machine, member)))
