// What wgpu does not check in the SPIR-V that it makes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>

#include "common/host.hpp"

namespace lux::webgpu {

// The bytes of the workgroup variables of a valid module, laid out by WGSL's rules. No type has 4 GiB.
inline size_t workgroup_bytes(std::span<const uint32_t> module) {
  enum Opcode : uint16_t {
    kBool = 20,
    kInt,
    kFloat,
    kVector,
    kMatrix,
    kArray = 28,
    kStruct = 30,
    kPointer = 32,
    kConstant = 43,
    kVariable = 59
  };
  constexpr size_t kHeaderWords = 5;
  constexpr uint32_t kWorkgroupClass = 4;
  struct Layout {
    size_t size = 0, alignment = 1;

    void append(const Layout& member) {
      size = round_up(size, member.alignment) + member.size;
      alignment = std::max(alignment, member.alignment);
    }
    size_t stride() const { return round_up(size, alignment); }
  };
  std::map<uint32_t, Layout> types;  // A pointer has that of its target.
  std::map<uint32_t, uint32_t> constants;
  Layout all;
  for (size_t at = kHeaderWords; at < module.size(); at += module[at] >> 16) {
    const std::span words = module.subspan(at, module[at] >> 16);
    switch (words[0] & 0xFFFF) {
      case kBool: types[words[1]] = {4, 4}; break;
      case kInt:
      case kFloat: types[words[1]] = {words[2] / 8, words[2] / 8}; break;
      case kVector: {
        const size_t scalar = types[words[2]].size;
        types[words[1]] = {words[3] * scalar, round_up(words[3], 2) * scalar};
        break;
      }
      case kMatrix:
      case kArray: {
        const Layout item = types[words[2]];
        const size_t count = (words[0] & 0xFFFF) == kArray ? constants[words[3]] : words[3];
        types[words[1]] = {count * item.stride(), item.alignment};
        break;
      }
      case kStruct: {
        Layout members;
        for (const uint32_t member : words.subspan(2)) members.append(types[member]);
        types[words[1]] = {members.stride(), members.alignment};
        break;
      }
      case kPointer: types[words[1]] = types[words[3]]; break;
      case kConstant: constants[words[2]] = words[3]; break;
      case kVariable:
        if (words[3] == kWorkgroupClass) all.append(types[words[1]]);
        break;
      default: break;
    }
  }
  return all.size;
}

}  // namespace lux::webgpu
