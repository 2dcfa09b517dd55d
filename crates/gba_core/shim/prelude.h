/* Comes before every C file, ours and mGBA's, in place of what mGBA's own build would detect. The
 * system's headers are read first, so that none of them sees these names changed. */
#pragma once

#define M_CORE_GBA
#define MINIMAL_CORE
#define DISABLE_THREADING
#define BUILD_STATIC
/* Nothing that is compiled calls these, so mGBA is kept from declaring them. */
#define HAVE_STRDUP
#define HAVE_STRNDUP
#define HAVE_STRTOF_L

#include <mgba-util/common.h>

#include <locale.h>

/* The cartridge's clock must not depend on the host's time zone. */
#undef localtime_r
#define localtime_r shim_calendar
/* Only some C libraries have these, and Apple's has the first as a macro. */
#undef strlcpy
#define strlcpy shim_strlcpy
#define locale_t shim_locale
