// What the module imports from web/binary/reader-module.ts.
#pragma once

#include <cstddef>
#include <cstdint>

#define CACHEWALK_IMPORT(name) __attribute__((import_module("host"), import_name(name)))

// `method` is ELF's number for zlib or zstd. False unless exactly `size` bytes come out.
CACHEWALK_IMPORT("unpack")
bool host_unpack(std::uint32_t method, const std::uint8_t* packed, std::size_t packed_size,
                 std::uint8_t* bytes, std::size_t size);

// The share of the present file that has been read.
CACHEWALK_IMPORT("progress") void host_progress(double share);
