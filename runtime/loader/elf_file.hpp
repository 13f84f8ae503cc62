// A file mapped for reading, and the section table of one that is in ELF format.
#pragma once

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstddef>
#include <span>
#include <string_view>

namespace smpisim::runtime {

/// A file that cannot be read is empty, and so is any part that does not lie within it.
class ElfFile {
 public:
  explicit ElfFile(const char* path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return;
    struct stat status{};
    fstat(descriptor, &status);
    const auto size = static_cast<std::size_t>(status.st_size);
    void* memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (memory != MAP_FAILED) bytes_ = {static_cast<const char*>(memory), size};
    close(descriptor);
  }
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;
  ~ElfFile() {
    if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());  // NOLINT(*-const-cast)
  }

  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  [[nodiscard]] bool is_elf() const { return bytes_.size() >= sizeof(ElfW(Ehdr)) && bytes_.starts_with(ELFMAG); }

  [[nodiscard]] std::span<const ElfW(Shdr)> sections() const {
    if (!is_elf()) return {};
    return array<ElfW(Shdr)>(header().e_shoff, header().e_shnum * sizeof(ElfW(Shdr)));
  }

  template <class Entry>
  [[nodiscard]] std::span<const Entry> entries(const ElfW(Shdr) & section) const {
    return array<Entry>(section.sh_offset, section.sh_size);
  }

  /// The string at `offset` in the section numbered `table`.
  [[nodiscard]] std::string_view text(std::size_t table, std::size_t offset) const {
    if (table >= sections().size()) return {};
    const std::span<const char> letters = entries<char>(sections()[table]);
    if (offset >= letters.size()) return {};
    const std::string_view rest{letters.data() + offset, letters.size() - offset};
    return rest.substr(0, rest.find('\0'));
  }

  [[nodiscard]] std::string_view name_of(const ElfW(Shdr) & section) const {
    return text(header().e_shstrndx, section.sh_name);
  }

 private:
  [[nodiscard]] const ElfW(Ehdr) & header() const { return *reinterpret_cast<const ElfW(Ehdr)*>(bytes_.data()); }

  template <class Entry>
  [[nodiscard]] std::span<const Entry> array(std::size_t offset, std::size_t size) const {
    if (offset > bytes_.size() || size > bytes_.size() - offset || offset % alignof(Entry) != 0) return {};
    return {reinterpret_cast<const Entry*>(bytes_.data() + offset), size / sizeof(Entry)};
  }

  std::string_view bytes_;
};

}  // namespace smpisim::runtime
