# `make` builds the practice cartridge and the tests' image, and updates the committed copies.
# `make check` fails if one differs from this source.

SHIPPED := ../python/clankie/practice.gba
SYMBOLS := $(SHIPPED:.gba=.sym)
TRIALS := ../tests/trials.gba
TRIALS_SHA1 := ../crates/gba_core/src/games/practice/trials.sha1
PYTHON ?= python3
TOOLS := arm-none-eabi-
TARGET := -mcpu=arm7tdmi -mthumb
# Text is Latin-1 in the image, so that é is one byte.
FLAGS := $(TARGET) -std=c11 -O2 -ffreestanding -fexec-charset=ISO-8859-1 -Isrc \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Werror
OBJECTS := $(patsubst src/%.c,build/%.o,$(sort $(wildcard src/*.c))) build/assets.o
ENGINE := actors canvas dialog field frame layout menu sound strings video view

.PHONY: ship check clean
.DELETE_ON_ERROR:

ship: build/practice.gba build/practice.sym build/trials.gba
	cmp -s $< $(SHIPPED) || cp $< $(SHIPPED)
	cp build/practice.sym $(SYMBOLS)
	cp build/trials.gba $(TRIALS)
	sha1sum < $(TRIALS) | cut -c-40 > $(TRIALS_SHA1)

check: build/practice.gba build/practice.sym build/trials.gba
	@cmp build/trials.gba $(TRIALS)
	@cmp build/practice.sym $(SYMBOLS)
	@cmp $< $(SHIPPED) || { echo "The shipped image is stale: run 'make -C cartridge'."; exit 1; }

clean:
	rm -rf build

# mGBA maps an image without copying it only if its size is a power of two.
build/%.gba: build/%.elf
	$(TOOLS)objcopy -O binary --pad-to 0x08040000 $< $@

# The prompt names addresses by these.
build/practice.sym: build/practice.elf
	LC_ALL=C $(TOOLS)nm -n $< > $@

build/practice.elf: link.ld src/start.s $(OBJECTS)
	$(TOOLS)gcc $(TARGET) -nostdlib -T $^ -lgcc -o $@

build/%.o: src/%.c $(wildcard src/*.h) build/assets.c
	$(TOOLS)gcc $(FLAGS) -Ibuild -c $< -o $@

build/assets.o: build/assets.c src/art.h
	$(TOOLS)gcc $(FLAGS) -Ibuild -c $< -o $@

# Also writes build/assets.h.
build/assets.c: $(wildcard art/* maps/* tools/*.py)
	mkdir -p build
	$(PYTHON) -B tools/convert.py build maps art

# It numbers its own maps, looks and moves.
build/trials.elf: link.ld src/start.s $(ENGINE:%=src/%.c) $(sort $(wildcard src/*.h trials/*.* trials/*/*)) build/assets.c
	mkdir -p build/trials
	$(PYTHON) -B tools/convert.py build/trials trials/maps art trials/art
	$(TOOLS)gcc $(FLAGS) -DTRIALS -Wno-enum-conversion -Wno-enum-compare -Ibuild/trials -nostdlib -T $(filter %.ld %.s src/%.c trials/%.c,$^) \
		build/trials/assets.c -lgcc -o $@
