/* What mGBA's machine expects of its front end. There is no log, sync, configuration,
 * cheat device, tile cache or e-Reader. */
#include "machine.h"

#include <mgba/core/cache-set.h>
#include <mgba/core/cheats.h>
#include <mgba/core/sync.h>
#include <mgba/internal/gba/renderers/cache-set.h>
#include <mgba-util/configuration.h>

/* Stands in for localtime_r. */
struct tm* shim_calendar(const time_t* time, struct tm* date) {
#ifdef _WIN32
	gmtime_s(date, time);
	return date;
#else
	return gmtime_r(time, date);
#endif
}

void mLog(int category, enum mLogLevel level, const char* format, ...) {}
int mLogGenerateCategory(const char* name, const char* id) { return 0; }

void mCoreSyncPostFrame(struct mCoreSync* sync) {}
void mCoreSyncLockAudio(struct mCoreSync* sync) {}
void mCoreSyncConsumeAudio(struct mCoreSync* sync) {}
bool mCoreSyncProduceAudio(struct mCoreSync* sync, const struct mAudioBuffer* buffer) { return true; }

size_t shim_strlcpy(char* to, const char* from, size_t size) {
	return snprintf(to, size, "%s", from);
}

const char* ConfigurationGetValue(const struct Configuration* c, const char* section, const char* key) { return NULL; }
void ConfigurationClearValue(struct Configuration* c, const char* section, const char* key) {}
void ConfigurationSetValue(struct Configuration* c, const char* section, const char* key, const char* value) {}
void ConfigurationSetIntValue(struct Configuration* c, const char* section, const char* key, int value) {}
void ConfigurationSetUIntValue(struct Configuration* c, const char* section, const char* key, unsigned value) {}

void mCheatRefresh(struct mCheatDevice* device, struct mCheatSet* set) {}
size_t mCheatSetsSize(const struct mCheatSets* sets) { return 0; }
struct mCheatSet** mCheatSetsGetPointer(struct mCheatSets* sets, size_t index) { return NULL; }

void GBAVideoCacheWriteVideoRegister(struct mCacheSet* cache, uint32_t address, uint16_t value) {}
void mCacheSetWritePalette(struct mCacheSet* cache, uint32_t entry, mColor color) {}
void mCacheSetWriteVRAM(struct mCacheSet* cache, uint32_t address) {}

void GBACartEReaderInit(struct GBACartEReader* reader) {}
void GBACartEReaderDeinit(struct GBACartEReader* reader) {}
uint16_t GBACartEReaderRead(struct GBACartEReader* reader, uint32_t address) { return 0; }
uint8_t GBACartEReaderReadFlash(struct GBACartEReader* reader, uint32_t address) { return 0; }
void GBACartEReaderWrite(struct GBACartEReader* reader, uint32_t address, uint16_t value) {}
void GBACartEReaderWriteFlash(struct GBACartEReader* reader, uint32_t address, uint8_t value) {}
