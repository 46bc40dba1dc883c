/* Starts QEMU's board. On a real one, the vendor's start-up code takes its place. */
#include <stdint.h>

void _start(void); /* The C library's, which calls main. */

static void on_reset(void) {
    *(volatile uint32_t*)0xE000ED88 = 0xF << 20; /* Switches the FPU on. */
    __asm__ volatile("dsb\n isb");
    _start();
}

/* The first stack pointer, and where to begin. */
__attribute__((section(".vectors"))) const uintptr_t vectors[] = {0x20040000, (uintptr_t)on_reset};
