# The target `board`: start-up code and a memory map for the boards that QEMU emulates.
add_library(board OBJECT startup.cpp)
target_compile_features(board PUBLIC cxx_std_20)
target_include_directories(board PUBLIC .)
target_link_options(board INTERFACE -nostdlib "-T${CMAKE_CURRENT_SOURCE_DIR}/memory.ld")
set_target_properties(board PROPERTIES INTERFACE_LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/memory.ld")

# The C library is here for memcpy and memset. There is no libm, and no _sbrk for a heap: a use of either fails to link.
target_link_libraries(board INTERFACE c_nano gcc)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL cortex-m0) # The micro:bit, with the memory that memory.ld states.
    set(machine microbit -global nrf51-soc.flash-size=0x100000 -global nrf51-soc.sram-size=0x40000)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL cortex-m55)
    set(machine mps3-an547)
else()
    set(machine mps2-an386)
endif()
set(CMAKE_CROSSCOMPILING_EMULATOR
    qemu-system-arm -M ${machine} -display none -serial none -monitor none -semihosting -kernel PARENT_SCOPE)
