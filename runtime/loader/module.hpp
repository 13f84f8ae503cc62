// The executable and the shared libraries of this process, as the dynamic linker laid them out.
#pragma once

#include <link.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace smpisim::runtime {

/// A run of bytes in memory.
struct Extent {
  [[nodiscard]] bool contains(std::uintptr_t address) const { return address - begin < size; }
  [[nodiscard]] std::uintptr_t end() const { return begin + size; }
  [[nodiscard]] std::byte* data() const { return reinterpret_cast<std::byte*>(begin); }  // NOLINT(*-int-to-ptr)

  std::uintptr_t begin = 0;
  std::size_t size = 0;
};

inline std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

template <class T>
T* pointer_at(std::uintptr_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(*-int-to-ptr)
}

class Module {
 public:
  using Segment = ElfW(Phdr);

  explicit Module(const dl_phdr_info& info);
  /// In the order in which symbols are looked up, so the executable first.
  static std::vector<Module> loaded();

  [[nodiscard]] const char* path() const { return *path_ == '\0' ? "/proc/self/exe" : path_; }
  [[nodiscard]] std::string_view file_name() const;
  [[nodiscard]] bool answers_to(std::string_view needed_name) const;
  [[nodiscard]] std::vector<std::string_view> needed() const;

  [[nodiscard]] std::span<const Segment> segments() const { return segments_; }
  [[nodiscard]] Extent extent_of(const Segment& segment) const { return {bias_ + segment.p_vaddr, segment.p_memsz}; }
  [[nodiscard]] Extent extent() const { return extent_; }
  /// Whether its code runs at any address: it is position-independent, and was not patched when it was loaded.
  [[nodiscard]] bool is_movable() const;
  /// Whether the segment holds nothing but tables for the dynamic linker.
  [[nodiscard]] bool is_only_for_linking(const Segment& segment) const;

  /// The main thread's thread-local variables, and the values that the first of them start with.
  [[nodiscard]] Extent thread_locals() const { return thread_locals_; }
  [[nodiscard]] Extent thread_local_values() const { return thread_local_values_; }

  [[nodiscard]] Extent constructors() const { return constructors_; }
  [[nodiscard]] Extent destructors() const { return destructors_; }
  /// Keeps the dynamic linker from running the constructors, if it has not yet come to them.
  void withhold_constructors() const { empty_table(DT_INIT_ARRAYSZ); }
  void withhold_destructors() const { empty_table(DT_FINI_ARRAYSZ); }

  /// The words through which it reaches the imported function `name`.
  [[nodiscard]] std::vector<std::uintptr_t> slots_of(std::string_view name) const;
  /// Changes a word of its data, even one that the dynamic linker has made read-only.
  void overwrite(std::uintptr_t word, std::uintptr_t value) const;

  /// Every word in which the dynamic linker may have stored an address.
  [[nodiscard]] std::vector<std::uintptr_t> relocated_words() const;
  /// The variables of libraries, such as `optarg`, that the linker moved into this executable.
  [[nodiscard]] std::vector<Extent> adopted_variables() const;
  /// The symbols that it leaves to the dynamic linker.
  [[nodiscard]] std::vector<std::string_view> imports() const;
  /// False only if its symbol table proves that it has no global or static variable of its own.
  [[nodiscard]] bool may_have_variables() const;

 private:
  void empty_table(ElfW(Sxword) size_tag) const;
  [[nodiscard]] ElfW(Dyn) * entry(ElfW(Sxword) tag) const;
  [[nodiscard]] std::uintptr_t address(ElfW(Sxword) tag) const;
  [[nodiscard]] Extent table(ElfW(Sxword) address_tag, ElfW(Sxword) size_tag) const;
  [[nodiscard]] const char* text(std::size_t offset) const;
  [[nodiscard]] std::vector<ElfW(Rela)> relocations() const;
  [[nodiscard]] const ElfW(Sym) & symbol_of(const ElfW(Rela) & relocation) const;

  const char* path_;
  std::uintptr_t bias_;
  std::span<const Segment> segments_;
  ElfW(Dyn) * dynamic_ = nullptr;
  Extent extent_;
  Extent read_only_after_load_;
  Extent thread_locals_;
  Extent thread_local_values_;
  Extent constructors_;
  Extent destructors_;
};

}  // namespace smpisim::runtime
