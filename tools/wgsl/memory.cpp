#include "memory.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>

namespace lux::wgsl {
namespace {

using namespace llvm;

uint64_t size_of(const Instruction& access) {
  return isa<AtomicRMWInst>(access)
             ? 4
             : access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)).getFixedValue();
}

uint64_t alignment_of(const Instruction& access) {
  return isa<AtomicRMWInst>(access) ? 4 : getLoadStoreAlignment(&access).value();
}

bool is_quad(const Instruction& access) { return size_of(access) == 16 && alignment_of(access) >= 16; }

bool is_pairs(const Instruction& access) { return size_of(access) % 8 == 0 && alignment_of(access) >= 8; }

std::string name_of(const Region& region) { return text('r', region.number); }

}  // namespace

Memory::Memory(const Function& kernel, const Regions& regions, Code& code) : regions_(regions), code_(code) {
  std::map<const Region*, Uses> all;
  for (const Instruction& access : instructions(kernel)) {
    if (address_of(access) == nullptr) continue;
    for (const Region* region : regions.touched_by(access)) {
      Uses& uses = all[region];
      const bool writes = !isa<LoadInst>(access);
      uses.indexed |= regions.place_of(Displaced(address_of(access), kernel.getDataLayout()).base) == nullptr;
      uses.quads |= is_quad(access);
      uses.only_pairs &= is_pairs(access);
      uses.word_stores |= writes && !is_quad(access);
      uses.shared_words |=
          access.isAtomic() || (writes && (size_of(access) % 4 != 0 || alignment_of(access) < 4));
    }
  }
  for (const auto& [region, uses] : all) views_[region] = view_for(*region, uses);
}

Memory::View Memory::view_for(const Region& region, const Uses& uses) {
  if (region.kind == Region::kPrivate) return uses.indexed ? kWords : kScalars;
  if (region.kind == Region::kParameters || region.kind == Region::kTables) return kQuads;
  if (uses.shared_words) return kAtomics;
  // WGSL lets a store to one component rewrite its whole vector.
  return uses.quads && !uses.word_stores ? kQuads : uses.only_pairs ? kPairs : kWords;
}

std::string Memory::Index::plus(int64_t more) const {
  const std::string constant = literal(static_cast<uint32_t>(offset + more));
  return base.empty() ? constant : offset + more == 0 ? base : text('(', base, '+', constant, ')');
}

// The constant stays apart where it can, for the driver to put in the instruction. The base may then be
// negative.
Memory::Index Memory::index_of(const Address& address, unsigned unit) {
  const std::string shift = literal(Log2_32(unit));
  if (address.base.empty()) return {{}, address.offset / unit};
  if (address.offset == 0 || address.offset % unit != 0) {
    return {code_.let(text(Index{address.base, address.offset}.plus(0), ">>", shift)), 0};
  }
  return {code_.remembered(text("sar32(", address.base, ',', shift, ')')), address.offset / unit};
}

Memory::Span Memory::span_of(const Instruction& access, const Address& address) {
  const uint64_t size = size_of(access), alignment = std::min<uint64_t>(alignment_of(access), 4);
  const Index first = index_of(address, 4);
  if (address.base.empty()) {
    const uint32_t skipped = address.offset % 4;
    return {first, divideCeil(skipped + size, 4), skipped == 0 ? "" : literal(8 * skipped)};
  }
  return {first, divideCeil(4 - alignment + size, 4),
          alignment == 4 ? "" : code_.let(text('(', Index{address.base, address.offset}.plus(0), "&3u)*8u"))};
}

std::string Memory::word(const Region& region, const Index& index, int64_t more) {
  const View view = views_.at(&region);
  if (view == kScalars) {
    return scalars_[{region.number, index.offset + more}] =
               text(name_of(region), '_', literal(index.offset + more));
  }
  // A constant index past the end is an error in WGSL, even where it is never reached.
  const bool outside = index.base.empty() && 4 * static_cast<uint64_t>(index.offset + more) >= region.size;
  const std::string at = outside ? literal(0) : index.plus(more);
  return name_of(region) + (view == kQuads ? text('[', at, "/4u][", at, "%4u]") : text('[', at, ']'));
}

template <class Access>
Words Memory::in_its_region(const Instruction& instruction, const Address& address, size_t count,
                            const Access& access) {
  const std::vector<const Region*> touched = regions_.touched_by(instruction);
  if (touched.size() == 1) return access(*touched[0]);
  Words results(count);
  for (std::string& result : results) code_.line("var ", result = code_.fresh_name(), ":u32;");
  for (const Region* region : touched) {
    if (region != touched.back()) code_.line("if ", address.region, "==", literal(region->number));
    code_.line('{');
    const Words words = access(*region);
    for (size_t i = 0; i < count; ++i) code_.line(results[i], '=', words[i], ';');
    code_.line(region != touched.back() ? "}else" : "}");
    code_.forget();
  }
  return results;
}

Words Memory::read(const Region& region, const LoadInst& access, const Address& address) {
  const View view = views_.at(&region);
  if (view == kQuads && is_quad(access)) {
    const std::string quad = code_.let(text(name_of(region), '[', index_of(address, 16).plus(0), ']'));
    return {quad + ".x", quad + ".y", quad + ".z", quad + ".w"};
  }
  Words words;
  if (view == kPairs) {
    const Index first = index_of(address, 8);
    for (int64_t i = 0; words.size() < size_of(access) / 4; ++i) {
      const std::string pair = code_.let(text(name_of(region), '[', first.plus(i), ']'));
      words.insert(words.end(), {pair + ".x", pair + ".y"});
    }
    return words;
  }
  const Span span = span_of(access, address);
  for (size_t i = 0; i < span.words; ++i) {
    const std::string place = word(region, span.first, static_cast<int64_t>(i));
    words.push_back(code_.let(view == kAtomics ? text("atomicLoad(&", place, ')') : place));
  }
  for (size_t i = 0; i < span.words && !span.shift.empty(); ++i) {
    words[i] = i + 1 < span.words ? text("funnel(", words[i], ',', words[i + 1], ',', span.shift, ')')
                                  : text('(', words[i], ">>", span.shift, ')');
  }
  words.resize(divideCeil(size_of(access), 4));
  return words;
}

Words Memory::load(const LoadInst& access, const Address& address) {
  return in_its_region(access, address, divideCeil(size_of(access), 4),
                       [&](const Region& region) { return read(region, access, address); });
}

// `value` has no bit outside `mask`.
void Memory::write_bits(const Region& region, const std::string& place, const std::string& value,
                        const std::string& mask) {
  const bool whole = mask == literal(UINT32_MAX);
  if (views_.at(&region) != kAtomics) {
    code_.line(place, '=', whole ? value : text('(', place, "&~", mask, ")|", value), ';');
    return;
  }
  const std::string all = text("atomicStore(&", place, ',', value, ");");
  code_.line(whole ? all
                   : text("if ~", mask, "==0u{", all, "}else if ", mask, "!=0u{atomicAnd(&", place, ",~",
                          mask, ");atomicOr(&", place, ',', value, ");}"));
}

void Memory::write(const Region& region, const StoreInst& access, const Address& address,
                   const Words& words) {
  if (views_.at(&region) == kQuads) {
    code_.line(name_of(region), '[', index_of(address, 16).plus(0), "]=vec4(", join(words, ","), ");");
    return;
  }
  if (views_.at(&region) == kPairs) {
    const Index first = index_of(address, 8);
    for (size_t i = 0; i < words.size(); i += 2) {
      code_.line(name_of(region), '[', first.plus(static_cast<int64_t>(i / 2)), "]=vec2(", words[i], ',',
                 words[i + 1], ");");
    }
    return;
  }
  Words masks(words.size(), literal(UINT32_MAX));
  if (size_of(access) % 4 != 0) masks.back() = literal((1U << 8 * (size_of(access) % 4)) - 1);
  const Span span = span_of(access, address);
  const auto shifted = [&](const Words& from, size_t i) {
    if (span.shift.empty()) return code_.let(from[i]);
    return code_.let(text("funnel_up(", i > 0 ? from[i - 1] : literal(0), ',',
                          i < from.size() ? from[i] : literal(0), ',', span.shift, ')'));
  };
  for (size_t i = 0; i < span.words; ++i) {
    const bool inside = i > 0 && 4 * (i + 1) <= size_of(access);
    write_bits(region, word(region, span.first, static_cast<int64_t>(i)), shifted(words, i),
               inside ? masks[i] : shifted(masks, i));
  }
}

void Memory::store(const StoreInst& access, const Address& address, Words words) {
  words.resize(divideCeil(size_of(access), 4), literal(0));
  in_its_region(access, address, 0, [&](const Region& region) {
    write(region, access, address, words);
    return Words{};
  });
}

std::string Memory::update(const AtomicRMWInst& access, const Address& address, const std::string& operand) {
  static const std::map<AtomicRMWInst::BinOp, const char*> names{
      {AtomicRMWInst::Add, "Add"},  {AtomicRMWInst::Sub, "Sub"}, {AtomicRMWInst::And, "And"},
      {AtomicRMWInst::Or, "Or"},    {AtomicRMWInst::Xor, "Xor"}, {AtomicRMWInst::Xchg, "Exchange"},
      {AtomicRMWInst::UMin, "Min"}, {AtomicRMWInst::UMax, "Max"}};
  return in_its_region(access, address, 1, [&](const Region& region) {
    if (!names.contains(access.getOperation()) || !access.getType()->isIntegerTy(32) ||
        region.kind == Region::kPrivate)
      refuse("WGSL has no", access);
    return Words{code_.let(text("atomic", names.at(access.getOperation()), "(&",
                                word(region, index_of(address, 4), 0), ',', operand, ')'))};
  })[0];
}

std::string Memory::declarations() const {
  std::string all;
  for (const auto& [region, view] : views_) {
    const char* element = view == kQuads     ? "vec4<u32>"
                          : view == kPairs   ? "vec2<u32>"
                          : view == kAtomics ? "atomic<u32>"
                                             : "u32";
    const std::string array = text(name_of(*region), ":array<", element);
    const std::string sized = text(array, ',',
                                   divideCeil(region->size, view == kQuads   ? 16
                                                            : view == kPairs ? 8
                                                                             : 4),
                                   ">;\n");
    const auto binding = [](uint32_t index) { return text("@group(0) @binding(", index, ") "); };
    switch (region->kind) {
      case Region::kParameters: all += binding(0) + "var<uniform> " + sized; break;
      case Region::kTables: all += binding(1) + "var<uniform> " + sized; break;
      case Region::kBuffer:
        all += binding(region->number + 1) + "var<storage,read_write> " + array + ">;\n";
        break;
      case Region::kWorkgroup: all += "var<workgroup> " + sized; break;
      case Region::kPrivate: break;
    }
  }
  return all;
}

std::string Memory::locals() const {
  std::string all;
  for (const auto& [region, view] : views_) {
    if (region->kind == Region::kPrivate && view == kWords)
      all += text("var ", name_of(*region), ":array<u32,", std::max<uint64_t>(divideCeil(region->size, 4), 1),
                  ">;\n");
  }
  for (const auto& [place, name] : scalars_) all += text("var ", name, ":u32;\n");
  return all;
}

}  // namespace lux::wgsl
