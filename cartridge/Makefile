# `make` builds the practice cartridge and updates the image that the package ships.
# `make check` fails if that image differs from this source.

SHIPPED := ../python/clankie/practice.gba
SYMBOLS := $(SHIPPED:.gba=.sym)
PYTHON ?= python3
TOOLS := arm-none-eabi-
TARGET := -mcpu=arm7tdmi -mthumb
# Text is Latin-1 in the image, so that é is one byte.
FLAGS := $(TARGET) -std=c11 -O2 -ffreestanding -fexec-charset=ISO-8859-1 -Isrc -Ibuild \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Werror
OBJECTS := $(patsubst src/%.c,build/%.o,$(sort $(wildcard src/*.c))) build/assets.o

.PHONY: ship check clean
.DELETE_ON_ERROR:

ship: build/practice.gba build/practice.sym
	cmp -s $< $(SHIPPED) || cp $< $(SHIPPED)
	cp build/practice.sym $(SYMBOLS)

check: build/practice.gba build/practice.sym
	@cmp build/practice.sym $(SYMBOLS)
	@cmp $< $(SHIPPED) || { echo "The shipped image is stale: run 'make -C cartridge'."; exit 1; }

clean:
	rm -rf build

# mGBA maps an image without copying it only if its size is a power of two.
build/practice.gba: build/practice.elf
	$(TOOLS)objcopy -O binary --pad-to 0x08040000 $< $@

# The prompt names addresses by these.
build/practice.sym: build/practice.elf
	LC_ALL=C $(TOOLS)nm -n $< > $@

build/practice.elf: link.ld src/start.s $(OBJECTS)
	$(TOOLS)gcc $(TARGET) -nostdlib -T $^ -lgcc -o $@

build/%.o: src/%.c $(wildcard src/*.h) build/assets.c
	$(TOOLS)gcc $(FLAGS) -c $< -o $@

build/assets.o: build/assets.c src/art.h
	$(TOOLS)gcc $(FLAGS) -c $< -o $@

# Also writes build/assets.h.
build/assets.c: $(wildcard art/* maps/* tools/*.py)
	mkdir -p build
	$(PYTHON) -B tools/convert.py build
