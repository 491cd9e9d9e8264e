# Cross-compiles for 64-bit Arm Linux with Debian's GCC, and runs programs under qemu. The environment variable
# TARGET_ROOT names a folder that has the arm64 packages of the dependencies.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi) # GCC would note each std::pair that it passes differently from GCC 9.
set(CMAKE_SYSROOT $ENV{TARGET_ROOT})
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L ${CMAKE_SYSROOT}
    -E OSG_LIBRARY_PATH=${CMAKE_SYSROOT}/usr/lib/aarch64-linux-gnu)
include(${CMAKE_CURRENT_LIST_DIR}/FindInTargetRoot.cmake)
