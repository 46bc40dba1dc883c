# A C program for a Cortex-M4F that runs a TensorFlow Lite model. `make run` starts it in QEMU.
CTNN ?= ../..
IMPORTER ?= ctnn-import
BOOST ?= /usr/include/boost
BUILD ?= build

CC = arm-none-eabi-gcc
CXX = arm-none-eabi-g++
FLAGS = -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -O2 -ffunction-sections -fdata-sections -I$(BUILD)

# The C compiler links it, since the network needs nothing from the C++ library.
$(BUILD)/digits.elf: main.c startup.c $(BUILD)/digits.h $(BUILD)/digits.o
	$(CC) -std=c99 -Wall -Wextra -Werror $(FLAGS) main.c startup.c $(BUILD)/digits.o -o $@ \
		--specs=rdimon.specs -Wl,--gc-sections,--section-start=.vectors=0,--undefined=vectors

$(BUILD)/digits.o: $(BUILD)/digits.h $(BUILD)/boost
	$(CXX) -std=c++20 -fno-exceptions -fno-rtti -Wno-psabi $(FLAGS) -I$(CTNN)/include -c $(BUILD)/digits.cpp -o $@

$(BUILD)/digits.h: digits.tflite | $(BUILD)
	$(IMPORTER) $< --name digits -o $@ --c-source $(BUILD)/digits.cpp

# The folder around Boost holds the host's C library, which would hide the target's.
$(BUILD)/boost: | $(BUILD)
	ln -sfn $(BOOST) $@

$(BUILD):
	mkdir -p $@

.PHONY: run
run: $(BUILD)/digits.elf
	qemu-system-arm -M mps2-an386 -display none -serial none -monitor none -semihosting -kernel $<
