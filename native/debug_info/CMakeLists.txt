# The reader of DWARF. It is a module of its own, since only compiling and binaries need it, and
# since libdwarf is under the LGPL.
enable_language(C)

set(LIBDWARF_SOURCE_DIR ${LIBDWARF_DIR}/src/lib/libdwarf)
file(GLOB LIBDWARF_SOURCES ${LIBDWARF_SOURCE_DIR}/*.c)
file(CONFIGURE OUTPUT libdwarf/config.h CONTENT [[
#define HAVE_FCNTL_H 1
#define HAVE_STDINT_H 1
#define HAVE_UNISTD_H 1
#define PACKAGE_VERSION "0.11.1"
]])
add_library(libdwarf STATIC ${LIBDWARF_SOURCES})
target_include_directories(libdwarf PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/libdwarf)
target_include_directories(libdwarf SYSTEM PUBLIC ${LIBDWARF_SOURCE_DIR})
target_compile_definitions(libdwarf PUBLIC LIBDWARF_STATIC)
target_compile_options(libdwarf PRIVATE -O2 -w)

file(GLOB DEBUG_INFO_SOURCES CONFIGURE_DEPENDS *.cpp)
add_executable(debug-info ${DEBUG_INFO_SOURCES}
               ../engine/table.cpp ../engine/text.cpp ../machine/byte_reader.cpp
               ../memory/breath.cpp ../memory/failure.cpp)
target_compile_options(debug-info PRIVATE -O2 -sSUPPORT_LONGJMP=wasm ${WARNINGS})
target_link_libraries(debug-info PRIVATE libdwarf)
target_link_options(debug-info PRIVATE -O2 --no-entry -sSTANDALONE_WASM -sSUPPORT_LONGJMP=wasm
                    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=4MB -sFILESYSTEM=0
                    -sINITIAL_MEMORY=16MB)
set_target_properties(debug-info PROPERTIES SUFFIX .wasm UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/compiler)
