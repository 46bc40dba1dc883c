# A 32-bit RISC-V microcontroller with floats in hardware, on picolibc, as QEMU's board `virt` runs it.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR riscv32)
set(CMAKE_CXX_COMPILER riscv64-unknown-elf-g++)

# Debian has no C++ library for this compiler. ctnn needs only its headers, so those of Arm's 32-bit one serve.
file(GLOB cxx_headers /usr/include/newlib/c++/*)
set(CMAKE_CXX_FLAGS_INIT "-march=rv32imafc -mabi=ilp32f -ffreestanding -fno-exceptions -fno-rtti \
--specs=picolibc.specs -isystem ${cxx_headers} -isystem ${cxx_headers}/arm-none-eabi")
set(CMAKE_CXX_LINK_EXECUTABLE "riscv64-unknown-elf-gcc <FLAGS> <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_EXE_LINKER_FLAGS_INIT "--oslib=semihost --crt0=semihost -Wl,--defsym=__flash=0x80000000,--defsym=__flash_size=2M \
-Wl,--defsym=__ram=0x80200000,--defsym=__ram_size=1M,--defsym=__stack_size=256K")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_FIND_ROOT_PATH /usr/lib/picolibc/riscv64-unknown-elf)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_CROSSCOMPILING_EMULATOR
    qemu-system-riscv32 -M virt -bios none -display none -serial none -monitor none -semihosting -kernel)
