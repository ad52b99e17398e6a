# Untraced kernels, found by their names:
#   robin_hood_kernels.cpp  target robin-hood-kernels: kernels/robin-hood.wasm, which Measure runs,
#                           and in the host's build a program for `npm run bench`
#   robin_hood_peer.cpp     target robin-hood-peer: peers/robin-hood.wasm, never shipped
#   *.cmake                 further targets
# All of them get the same flags, so that a ratio between two is one between their algorithms.
add_compile_options(-O3 -DNDEBUG ${WARNINGS})

if(EMSCRIPTEN)
  add_library(kernel-entry OBJECT wasm_entry.cpp)
else()
  add_compile_options(-Wno-psabi)
  # What wasm's SIMD has: 128 bits, and no more.
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_compile_options(-msse4.2)
  endif()
  add_library(kernel-entry OBJECT EXCLUDE_FROM_ALL native_entry.cpp)
endif()

# Sets `target` to the new target's name.
function(add_kernels source suffix folder)
  get_filename_component(stem ${source} NAME_WE)
  string(REPLACE "_" "-" target ${stem})
  string(REGEX REPLACE "-${suffix}$" "" id ${target})
  add_executable(${target} ${ARGN} ${source})
  target_link_libraries(${target} PRIVATE kernel-entry)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${id}
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/${folder})
  if(EMSCRIPTEN)
    target_link_options(${target} PRIVATE -O3 --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH
                        -sMAXIMUM_MEMORY=2GB -sSTACK_SIZE=512KB -sFILESYSTEM=0)
    set_target_properties(${target} PROPERTIES SUFFIX .wasm)
  endif()
  set(target ${target} PARENT_SCOPE)
endfunction()

file(GLOB KERNEL_SOURCES CONFIGURE_DEPENDS *_kernels.cpp)
file(GLOB PEER_SOURCES CONFIGURE_DEPENDS *_peer.cpp)
if(EMSCRIPTEN)
  # Emscripten must not see the system's other headers, so the peers' are linked into a folder of
  # their own. A link to one that is not installed yet works as soon as it is.
  set(PEER_HEADERS ${CMAKE_BINARY_DIR}/peer-headers)
  file(MAKE_DIRECTORY ${PEER_HEADERS})
  foreach(header tsl plf_colony.h boost)
    foreach(prefix /opt/homebrew /usr/local /usr)
      if(EXISTS ${prefix}/include/${header} OR prefix STREQUAL /usr)
        file(CREATE_LINK ${prefix}/include/${header} ${PEER_HEADERS}/${header} SYMBOLIC)
        break()
      endif()
    endforeach()
  endforeach()

  foreach(source ${KERNEL_SOURCES})
    add_kernels(${source} kernels kernels)
  endforeach()
  foreach(source ${PEER_SOURCES})
    add_kernels(${source} peer peers EXCLUDE_FROM_ALL)
    target_include_directories(${target} SYSTEM PRIVATE ${PEER_HEADERS})
  endforeach()
  # This offers SSE2's intrinsics as wasm SIMD, which Boost has no other way to use. The macros
  # follow from it, and are spelt out for clang-tidy. Boost inserts twice as fast once it is all
  # inlined, which the usual threshold stops short of.
  target_compile_options(flat-map-peer PRIVATE -msse2 -D__SSE__=1 -D__SSE2__=1
                         "SHELL:-mllvm -inline-threshold=2000")
else()
  foreach(source ${KERNEL_SOURCES})
    add_kernels(${source} kernels kernels EXCLUDE_FROM_ALL)
  endforeach()
endif()

file(GLOB FURTHER_TARGETS CONFIGURE_DEPENDS *.cmake)
foreach(file ${FURTHER_TARGETS})
  include(${file})
endforeach()
