# A Cortex-M55: floats and doubles in hardware, and the Helium vector unit.
set(CMAKE_SYSTEM_PROCESSOR cortex-m55)
set(processor_flags "-mcpu=cortex-m55 -mfloat-abi=hard")
include("${CMAKE_CURRENT_LIST_DIR}/bare_metal_arm.cmake")
