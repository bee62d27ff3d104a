// Redirects, for its lifetime, the calls that one ELF library makes to a function of another. No other
// library is affected.
#pragma once

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <span>
#include <string_view>
#include <utility>

#include "common/error.hpp"

namespace lux::webgpu {

// NOLINTBEGIN(performance-no-int-to-ptr): ELF holds its addresses as integers.
class ImportOverride {
 public:
  // `inside` is an address in the library. Throws unless that imports `name`.
  ImportOverride(void* inside, std::string_view name, void* replacement) {
    Dl_info info{};
    link_map* library = nullptr;
    if (dladdr1(inside, &info, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP) != 0)
      slot_ = slot_of(*library, name);
    if (slot_ == nullptr) fail(LUX_ERROR_BACKEND_NOT_AVAILABLE, "no import of ", name, " was found");
    sealed_ = is_sealed(*static_cast<const Elf64_Ehdr*>(info.dli_fbase), library->l_addr);
    original_ = *slot_;
    if (!store(replacement))
      fail(LUX_ERROR_BACKEND_NOT_AVAILABLE, "the import of ", name, " is not writable");
  }
  ImportOverride(const ImportOverride&) = delete;
  ImportOverride& operator=(const ImportOverride&) = delete;
  ~ImportOverride() { store(original_); }

 private:
  static void** slot_of(const link_map& library, std::string_view name) {
    // glibc has relocated the addresses among these.
    const auto dynamic = [&](Elf64_Sxword tag) {
      const Elf64_Dyn* entry = library.l_ld;
      while (entry->d_tag != DT_NULL && entry->d_tag != tag) ++entry;
      return entry->d_tag == tag ? entry->d_un.d_val : 0;
    };
    const auto* symbols = reinterpret_cast<const Elf64_Sym*>(dynamic(DT_SYMTAB));
    const auto* names = reinterpret_cast<const char*>(dynamic(DT_STRTAB));
    for (const auto& [table, size] : {std::pair(DT_RELA, DT_RELASZ), std::pair(DT_JMPREL, DT_PLTRELSZ)}) {
      const auto* first = reinterpret_cast<const Elf64_Rela*>(dynamic(table));
      for (const Elf64_Rela& relocation : std::span(first, dynamic(size) / sizeof *first)) {
        if (names + symbols[ELF64_R_SYM(relocation.r_info)].st_name == name)
          return reinterpret_cast<void**>(library.l_addr + relocation.r_offset);
      }
    }
    return nullptr;
  }

  uintptr_t page_of(uintptr_t address) const { return address / page_size_ * page_size_; }

  // Whether the loader has made the slot's page read-only.
  bool is_sealed(const Elf64_Ehdr& header, uintptr_t base) const {
    const auto* first =
        reinterpret_cast<const Elf64_Phdr*>(reinterpret_cast<uintptr_t>(&header) + header.e_phoff);
    const auto slot = reinterpret_cast<uintptr_t>(slot_);
    for (const Elf64_Phdr& segment : std::span(first, header.e_phnum)) {
      const uintptr_t start = base + segment.p_vaddr;
      if (segment.p_type == PT_GNU_RELRO)
        return slot >= page_of(start) && slot < page_of(start + segment.p_memsz);
    }
    return false;
  }

  bool store(void* function) {
    void* page = reinterpret_cast<void*>(page_of(reinterpret_cast<uintptr_t>(slot_)));
    if (sealed_ && mprotect(page, page_size_, PROT_READ | PROT_WRITE) != 0) return false;
    *slot_ = function;
    if (sealed_) mprotect(page, page_size_, PROT_READ);
    return true;
  }

  uintptr_t page_size_ = sysconf(_SC_PAGESIZE);
  void** slot_ = nullptr;
  void* original_ = nullptr;
  bool sealed_ = false;
};
// NOLINTEND(performance-no-int-to-ptr)

}  // namespace lux::webgpu
