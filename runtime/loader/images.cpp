#include "runtime/loader/images.hpp"

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <list>

#include "runtime/loader/elf_file.hpp"
#include "smpisim/base/error.hpp"

namespace smpisim::runtime {
namespace {

/// A program this small is quicker to copy whole than to map, and its copies can share huge pages.
constexpr std::size_t small_program_bytes = std::size_t{32} << 10;

std::size_t page_bytes() { return getauxval(AT_PAGESZ); }

std::uintptr_t round_up(std::uintptr_t value, std::size_t unit) { return (value + unit - 1) / unit * unit; }

Extent whole_pages(Extent extent) {
  const std::uintptr_t begin = extent.begin / page_bytes() * page_bytes();
  return {begin, round_up(extent.end(), page_bytes()) - begin};
}

bool is_needed_to_run(const Module& module, const Module::Segment& segment) {
  return segment.p_type == PT_LOAD && !module.is_only_for_linking(segment);
}

/// Appends the parts of `extent` that lie on pages with anything but zeros. The others stay untouched in a copy.
void add_filled_pages(Extent extent, std::vector<Extent>& parts) {
  for (std::uintptr_t at = extent.begin; at < extent.end();) {
    const Extent part{at, std::min(round_up(at + 1, page_bytes()), extent.end()) - at};
    const auto is_set = [](std::byte value) { return value != std::byte{0}; };
    if (std::any_of(part.data(), part.data() + part.size, is_set)) parts.push_back(part);
    at = part.end();
  }
}

[[noreturn]] void fail_to_copy() {
  throw_input_error("cannot give every rank its own copy of the program's variables: ", std::strerror(errno));
}

}  // namespace

struct Images::Plan {
  struct FilePart {
    Extent pages;
    int descriptor;
    off_t offset;
  };
  /// Taken from the file, because a debugger writes its breakpoints into the original.
  struct Constant {
    std::uintptr_t address;
    std::string_view bytes;
  };
  struct StoredAddress {
    std::uintptr_t word;
    std::uintptr_t value;
  };

  Plan() = default;
  Plan(Plan&&) = default;
  ~Plan() {
    for (const int descriptor : descriptors) close(descriptor);
  }

  /// Neighbours in both the file and memory become one part, since mappings are scarce.
  void add_code(Extent pages, off_t offset) {
    if (!code.empty() && code.back().descriptor == descriptors.back() && pages.begin <= code.back().pages.end() &&
        static_cast<off_t>(pages.begin - code.back().pages.begin) == offset - code.back().offset) {
      code.back().pages.size = pages.end() - code.back().pages.begin;
    } else {
      code.push_back({pages, descriptors.back(), offset});
    }
  }

  std::list<ElfFile> files;
  std::vector<int> descriptors;
  std::vector<FilePart> code;       // and constants
  std::vector<Constant> constants;  // the same bytes, for copies that do not map them
  std::vector<Extent> variable;
  std::vector<StoredAddress> addresses;
};

Images::Images(const Program& program, std::size_t ranks, std::size_t spare_mappings) {
  place(program);
  const Plan steps = plan(program);
  const std::size_t copies = ranks - 1;
  const bool small = stride_ <= small_program_bytes;
  const std::size_t sharing = small ? 0 : std::min(copies, spare_mappings / (steps.code.size() + placements_.size()));
  reserve(copies, small);
  const Extent whole{copies_.begin + sharing * stride_, (copies - sharing) * stride_};
  if (mprotect(whole.data(), whole.size, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) fail_to_copy();
  for (std::size_t rank = 1; rank < ranks; ++rank) fill(steps, rank, rank <= sharing);
  __builtin___clear_cache(pointer_at<char>(whole.begin), pointer_at<char>(whole.end()));
}

void Images::place(const Program& program) {
  alignment_ = page_bytes();
  for (const Module& module : program.modules()) {
    if (!module.is_movable()) {
      throw_input_error(module.file_name().empty() ? "the program" : module.path(),
                        " is not position-independent, so ranks cannot have their own copies of its variables: compile "
                        "and link it with smpisim-cc or smpisim-c++");
    }
    const auto first = std::ranges::find_if(
        module.segments(), [&](const Module::Segment& segment) { return is_needed_to_run(module, segment); });
    const std::uintptr_t begin = module.extent_of(*first).begin;
    // One more byte, for pointers just past the last variable.
    const Extent pages = whole_pages({begin, module.extent().end() + 1 - begin});
    std::size_t alignment = page_bytes();
    for (const Module::Segment& segment : module.segments()) alignment = std::max(alignment, segment.p_align);
    const std::size_t offset = round_up(stride_, alignment) + pages.begin % alignment;
    placements_.push_back({pages, offset});
    stride_ = offset + pages.size;
    alignment_ = std::max(alignment_, alignment);
  }
  stride_ = round_up(stride_, alignment_);
}

Images::Plan Images::plan(const Program& program) const {
  Plan steps;
  for (const Module& module : program.modules()) {
    steps.descriptors.push_back(open(module.path(), O_RDONLY | O_CLOEXEC));
    if (steps.descriptors.back() < 0) fail_to_copy();
    const std::string_view file = steps.files.emplace_back(module.path()).bytes();
    for (const Module::Segment& segment : module.segments()) {
      if (!is_needed_to_run(module, segment)) continue;
      const Extent stored{module.extent_of(segment).begin, segment.p_filesz};
      if ((segment.p_flags & PF_W) != 0) {
        add_filled_pages(stored, steps.variable);
      } else {
        steps.constants.push_back({stored.begin, file.substr(segment.p_offset, stored.size)});
        steps.add_code(whole_pages(stored), static_cast<off_t>(segment.p_offset / page_bytes() * page_bytes()));
      }
    }
    for (const Extent adopted : module.adopted_variables()) add_filled_pages(adopted, steps.variable);
    for (const std::uintptr_t word : module.relocated_words()) {
      std::uintptr_t value = 0;
      std::memcpy(&value, pointer_at<void>(word), sizeof value);
      if (in_rank(value, 1) != value) steps.addresses.push_back({word, value});
    }
  }
  return steps;
}

void Images::reserve(std::size_t copies, bool huge_pages) {
  const std::size_t bytes = copies * stride_;
  void* memory =
      mmap(nullptr, bytes + alignment_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) fail_to_copy();
  madvise(memory, bytes, huge_pages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  copies_ = {round_up(address_of(memory), alignment_), bytes};
}

void Images::fill(const Plan& plan, std::size_t rank, bool share_code) const {
  if (share_code) {
    for (const Plan::FilePart& part : plan.code) {
      const void* mapped = mmap(in_rank(part.pages.data(), rank), part.pages.size, PROT_READ | PROT_EXEC,
                                MAP_PRIVATE | MAP_FIXED, part.descriptor, part.offset);
      if (mapped == MAP_FAILED) fail_to_copy();
    }
  } else {
    for (const Plan::Constant& part : plan.constants) {
      std::ranges::copy(part.bytes, pointer_at<char>(in_rank(part.address, rank)));
    }
  }
  for (const Extent part : plan.variable) std::memcpy(in_rank(part.data(), rank), part.data(), part.size);
  for (const Plan::StoredAddress& stored : plan.addresses) {
    const std::uintptr_t moved = in_rank(stored.value, rank);
    std::memcpy(pointer_at<void>(in_rank(stored.word, rank)), &moved, sizeof moved);
  }
}

std::uintptr_t Images::in_rank(std::uintptr_t address, std::size_t rank) const {
  if (rank == 0) return address;
  for (const Placement& placement : placements_) {
    if (!placement.original.contains(address)) continue;
    return copies_.begin + (rank - 1) * stride_ + placement.offset + (address - placement.original.begin);
  }
  return address;
}

std::uintptr_t Images::in_original(std::uintptr_t address) const {
  if (!copies_.contains(address)) return address;
  const std::size_t offset = (address - copies_.begin) % stride_;
  for (const Placement& placement : placements_) {
    if (offset - placement.offset < placement.original.size)
      return placement.original.begin + offset - placement.offset;
  }
  return address;
}

}  // namespace smpisim::runtime
