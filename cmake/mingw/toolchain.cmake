# Cross-builds for 64-bit Windows with Debian's MinGW. CMAKE_PREFIX_PATH names the folder that libraries.sh has filled.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# GNU's archiver and linker take minutes over the many sections of C++ objects for Windows. LLVM's take seconds.
find_program(CMAKE_AR llvm-ar REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib REQUIRED)
# Debian's MinGW ignores -fuse-ld, so a file of specs names the linker.
# libstdc++ has a second name for one function, which lld loses if a program holds that function too.
set(function _ZNSt5dequeINSt10filesystem7__cxx114pathESaIS2_EE16_M_push_back_auxI)
set(second_name "-Wl,-Xlink=-alternatename:${function}IRKS2_EEEvDpOT_=${function}JRKS2_EEEvDpOT_")
# With -static, the programs need no DLL that Windows or a driver does not bring.
foreach(kind EXE MODULE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT
    "-static ${second_name} -fno-use-linker-plugin \"-specs=${CMAKE_CURRENT_LIST_DIR}/lld.specs\"")
endforeach()
set(ZLIB_USE_STATIC_LIBS ON)
# This is for the libraries. core/CMakeLists.txt has the reason, and sets it for Tandem.
set(CMAKE_CXX_FLAGS_INIT -fno-ipa-ra)

set(CMAKE_FIND_ROOT_PATH ${CMAKE_PREFIX_PATH} /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} "${CMAKE_PREFIX_PATH}/lib/pkgconfig")
