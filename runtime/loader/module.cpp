#include "runtime/loader/module.hpp"

#include <sys/auxv.h>
#include <sys/mman.h>

#include <algorithm>
#include <climits>

#include "runtime/loader/elf_file.hpp"
#include "smpisim/base/location.hpp"

namespace smpisim::runtime {
namespace {

#if defined(__x86_64__)
constexpr unsigned copy_relocation = R_X86_64_COPY;
constexpr unsigned call_relocation = R_X86_64_JUMP_SLOT;
constexpr unsigned address_relocation = R_X86_64_GLOB_DAT;
#elif defined(__aarch64__)
constexpr unsigned copy_relocation = R_AARCH64_COPY;
constexpr unsigned call_relocation = R_AARCH64_JUMP_SLOT;
constexpr unsigned address_relocation = R_AARCH64_GLOB_DAT;
#else
#error "existing programs run on x86-64 and AArch64 only"
#endif

constexpr std::size_t word_bytes = sizeof(std::uintptr_t);
constexpr ElfW(Sxword) packed_relocations = 36;       // DT_RELR
constexpr ElfW(Sxword) packed_relocations_size = 35;  // DT_RELRSZ

template <class Entry>
std::span<const Entry> entries_in(Extent table) {
  return {pointer_at<const Entry>(table.begin), table.size / sizeof(Entry)};
}

bool holds_variables(const ElfFile& file, const ElfW(Shdr) & section) {
  if ((section.sh_flags & SHF_WRITE) == 0 || (section.sh_flags & SHF_TLS) != 0) return false;
  const std::string_view name = file.name_of(section);
  return (section.sh_type == SHT_PROGBITS || section.sh_type == SHT_NOBITS) && !name.starts_with(".got") &&
         !name.ends_with(".rel.ro");
}

/// The start-up files and <iostream> give these to every program, and ranks can share them.
bool is_toolchain_variable(std::string_view name) {
  return name.starts_with("completed.") || name == "__dso_handle" || name == "_IO_stdin_used" ||
         name.starts_with("_ZStL8__ioinit") || name.starts_with("DW.ref.");
}

}  // namespace

Module::Module(const dl_phdr_info& info)
    : path_{info.dlpi_name}, bias_{info.dlpi_addr}, segments_{info.dlpi_phdr, info.dlpi_phnum} {
  for (const Segment& segment : segments_) {
    const Extent here = extent_of(segment);
    if (segment.p_type == PT_LOAD) {  // in ascending order
      if (extent_.size == 0) extent_.begin = here.begin;
      extent_.size = here.end() - extent_.begin;
    } else if (segment.p_type == PT_DYNAMIC) {
      dynamic_ = pointer_at<ElfW(Dyn)>(here.begin);
    } else if (segment.p_type == PT_GNU_RELRO) {
      read_only_after_load_ = here;
    } else if (segment.p_type == PT_TLS && info.dlpi_tls_data != nullptr) {
      thread_locals_ = {address_of(info.dlpi_tls_data), segment.p_memsz};
      thread_local_values_ = {here.begin, segment.p_filesz};
    }
  }
  constructors_ = table(DT_INIT_ARRAY, DT_INIT_ARRAYSZ);
  destructors_ = table(DT_FINI_ARRAY, DT_FINI_ARRAYSZ);
}

std::vector<Module> Module::loaded() {
  std::vector<Module> modules;
  const auto add = [](dl_phdr_info* info, std::size_t, void* list) {
    static_cast<std::vector<Module>*>(list)->emplace_back(*info);
    return 0;
  };
  dl_iterate_phdr(add, &modules);
  return modules;
}

std::string_view Module::file_name() const { return Location::name_of(path_); }

bool Module::answers_to(std::string_view needed_name) const {
  const ElfW(Dyn)* soname = entry(DT_SONAME);
  return Location::name_of(needed_name) == file_name() ||
         (soname != nullptr && needed_name == text(soname->d_un.d_val));
}

std::vector<std::string_view> Module::needed() const {
  std::vector<std::string_view> names;
  for (const ElfW(Dyn)* at = dynamic_; at != nullptr && at->d_tag != DT_NULL; ++at) {
    if (at->d_tag == DT_NEEDED) names.emplace_back(text(at->d_un.d_val));
  }
  return names;
}

bool Module::is_movable() const { return bias_ != 0 && entry(DT_TEXTREL) == nullptr; }

bool Module::is_only_for_linking(const Segment& segment) const {
  const std::uintptr_t tables_end = std::max({table(DT_RELA, DT_RELASZ).end(), table(DT_JMPREL, DT_PLTRELSZ).end(),
                                              table(packed_relocations, packed_relocations_size).end()});
  return segment.p_flags == PF_R && segment.p_offset == 0 && extent_of(segment).end() == tables_end;
}

void Module::empty_table(ElfW(Sxword) size_tag) const {
  if (const ElfW(Dyn)* size = entry(size_tag)) overwrite(address_of(&size->d_un), 0);
}

std::vector<std::uintptr_t> Module::slots_of(std::string_view name) const {
  std::vector<std::uintptr_t> slots;
  for (const ElfW(Rela) & relocation : relocations()) {
    const auto type = ELF64_R_TYPE(relocation.r_info);
    if (type != call_relocation && type != address_relocation) continue;
    if (name == text(symbol_of(relocation).st_name)) slots.push_back(bias_ + relocation.r_offset);
  }
  return slots;
}

void Module::overwrite(std::uintptr_t word, std::uintptr_t value) const {
  const std::uintptr_t page_bytes = getauxval(AT_PAGESZ);
  const std::uintptr_t page = word & ~(page_bytes - 1);
  const bool sealed = read_only_after_load_.contains(page + page_bytes - 1);
  if (sealed) mprotect(pointer_at<void>(page), page_bytes, PROT_READ | PROT_WRITE);
  *pointer_at<std::uintptr_t>(word) = value;
  if (sealed) mprotect(pointer_at<void>(page), page_bytes, PROT_READ);
}

std::vector<std::uintptr_t> Module::relocated_words() const {
  std::vector<std::uintptr_t> words;
  for (const ElfW(Rela) & relocation : relocations()) {
    const auto type = ELF64_R_TYPE(relocation.r_info);
    if (type != 0 && type != copy_relocation) words.push_back(bias_ + relocation.r_offset);
  }
  for (const Extent variable : adopted_variables()) {
    for (std::size_t at = 0; at + word_bytes <= variable.size; at += word_bytes) words.push_back(variable.begin + at);
  }
  // An even entry is an address; an odd one is a bitmap of the words that follow the last one covered.
  std::uintptr_t next = 0;
  for (const std::uintptr_t packed : entries_in<std::uintptr_t>(table(packed_relocations, packed_relocations_size))) {
    if (packed % 2 == 0) {
      words.push_back(bias_ + packed);
      next = words.back() + word_bytes;
      continue;
    }
    for (std::size_t bit = 1; bit < word_bytes * CHAR_BIT; ++bit, next += word_bytes) {
      if ((packed >> bit & 1) != 0) words.push_back(next);
    }
  }
  return words;
}

std::vector<Extent> Module::adopted_variables() const {
  std::vector<Extent> variables;
  for (const ElfW(Rela) & relocation : relocations()) {
    if (ELF64_R_TYPE(relocation.r_info) != copy_relocation) continue;
    variables.push_back({bias_ + relocation.r_offset, symbol_of(relocation).st_size});
  }
  return variables;
}

std::vector<std::string_view> Module::imports() const {
  std::vector<std::string_view> names;
  for (const ElfW(Rela) & relocation : relocations()) {
    if (ELF64_R_SYM(relocation.r_info) != 0) names.emplace_back(text(symbol_of(relocation).st_name));
  }
  return names;
}

bool Module::may_have_variables() const {
  const ElfFile file{path()};
  const std::span<const ElfW(Shdr)> sections = file.sections();
  const auto symbols = std::ranges::find(sections, SHT_SYMTAB, &ElfW(Shdr)::sh_type);
  if (symbols == sections.end()) return true;
  const std::vector<Extent> adopted = adopted_variables();
  bool lists_statics = false;
  for (const ElfW(Sym) & symbol : file.entries<ElfW(Sym)>(*symbols)) {
    if (symbol.st_size == 0 || symbol.st_shndx >= sections.size()) continue;
    if (!holds_variables(file, sections[symbol.st_shndx])) continue;
    const std::string_view name = file.text(symbols->sh_link, symbol.st_name);
    lists_statics |= name.starts_with("completed.");
    const auto holds_it = [&](Extent variable) { return variable.contains(bias_ + symbol.st_value); };
    if (!is_toolchain_variable(name) && std::ranges::none_of(adopted, holds_it)) return true;
  }
  return !lists_statics;
}

ElfW(Dyn) * Module::entry(ElfW(Sxword) tag) const {
  for (ElfW(Dyn)* at = dynamic_; at != nullptr && at->d_tag != DT_NULL; ++at) {
    if (at->d_tag == tag) return at;
  }
  return nullptr;
}

std::uintptr_t Module::address(ElfW(Sxword) tag) const {
  const ElfW(Dyn)* found = entry(tag);
  if (found == nullptr) return 0;
  // The dynamic linker has added the bias to some entries and not to others.
  return extent_.contains(found->d_un.d_ptr) ? found->d_un.d_ptr : bias_ + found->d_un.d_ptr;
}

Extent Module::table(ElfW(Sxword) address_tag, ElfW(Sxword) size_tag) const {
  const ElfW(Dyn)* size = entry(size_tag);
  return size == nullptr ? Extent{} : Extent{address(address_tag), size->d_un.d_val};
}

const char* Module::text(std::size_t offset) const { return pointer_at<const char>(address(DT_STRTAB)) + offset; }

std::vector<ElfW(Rela)> Module::relocations() const {
  std::vector<ElfW(Rela)> all;
  for (const Extent list : {table(DT_RELA, DT_RELASZ), table(DT_JMPREL, DT_PLTRELSZ)}) {
    const auto entries = entries_in<ElfW(Rela)>(list);
    all.insert(all.end(), entries.begin(), entries.end());
  }
  return all;
}

const ElfW(Sym) & Module::symbol_of(const ElfW(Rela) & relocation) const {
  return pointer_at<const ElfW(Sym)>(address(DT_SYMTAB))[ELF64_R_SYM(relocation.r_info)];
}

}  // namespace smpisim::runtime
