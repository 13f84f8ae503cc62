#include "runtime/loader/program.hpp"

#include <algorithm>
#include <array>

namespace smpisim::runtime {
namespace {

using namespace std::string_view_literals;

/// Allocators and the compiler's runtimes manage the whole process, wherever they are installed.
constexpr std::array process_wide_libraries{
    "libasan"sv, "libubsan"sv, "libtsan"sv,   "liblsan"sv,     "libclang_rt"sv, "libgomp"sv,     "libomp"sv,
    "libiomp"sv, "libc++"sv,   "libunwind"sv, "libjemalloc"sv, "libtcmalloc"sv, "libmimalloc"sv, "libtbb"sv};

constexpr std::array mpi_libraries{"libmpi.so"sv, "libmpich.so"sv, "libsimgrid.so"sv};

bool is_process_wide(const Module& module) {
  const auto is_named = [&](std::string_view prefix) { return module.file_name().starts_with(prefix); };
  return std::ranges::any_of(process_wide_libraries, is_named);
}

bool belongs_to_system(const Module& module) {
  const std::string_view path = module.path();
  return path.starts_with("/lib/") || path.starts_with("/lib64/") || path.starts_with("/usr/lib/") ||
         path.starts_with("/usr/lib64/") || is_process_wide(module);
}

/// Visits `index` and all it depends on, skipping what is `seen`, and appends each after its dependencies.
void walk(const std::vector<Module>& modules, std::size_t index, std::vector<bool>& seen,
          std::vector<std::size_t>& order) {
  if (seen[index]) return;
  seen[index] = true;
  const std::vector<std::string_view> needed = modules[index].needed();
  for (std::size_t other = modules.size(); other-- > 0;) {
    const auto is_it = [&](std::string_view name) { return modules[other].answers_to(name); };
    if (std::ranges::any_of(needed, is_it)) walk(modules, other, seen, order);
  }
  order.push_back(index);
}

bool has_cycle_counter_read(std::string_view code) {
  // Two bytes occur by chance, so ask also for the shift that joins the counter's halves.
  constexpr std::string_view shift_high_half = "\x48\xc1\xe2\x20";
  constexpr std::size_t reach = 24;
  for (std::size_t at = code.find(shift_high_half); at != std::string_view::npos;
       at = code.find(shift_high_half, at + 1)) {
    const std::string_view before = code.substr(at - std::min(at, reach), std::min(at, reach));
    if (before.find("\x0f\x31") != std::string_view::npos) return true;      // rdtsc
    if (before.find("\x0f\x01\xf9") != std::string_view::npos) return true;  // rdtscp
  }
  return false;
}

}  // namespace

Program::Program() {
  const std::vector<Module> modules = Module::loaded();
  const auto is_simulator = [](const Module& module) {
    return module.extent().contains(address_of(process_wide_libraries.data()));
  };
  const auto simulator = std::ranges::find_if(modules, is_simulator);
  const auto libc = std::ranges::find(modules, "libc.so.6"sv, &Module::file_name);
  linked_for_simulation_ = simulator < libc;

  std::vector<bool> seen(modules.size());
  std::vector<std::size_t> shared;
  for (std::size_t index = 1; index < modules.size(); ++index) {
    const Module& module = modules[index];
    const auto is_named = [&](std::string_view prefix) { return module.file_name().starts_with(prefix); };
    if (std::ranges::any_of(mpi_libraries, is_named)) other_mpi_ = module.file_name();
    const auto names_simulator = [&](std::string_view name) { return simulator->answers_to(name); };
    const bool calls_mpi = std::ranges::any_of(module.needed(), names_simulator);
    if (is_simulator(module) || (belongs_to_system(module) && !calls_mpi)) walk(modules, index, seen, shared);
  }
  std::vector<std::size_t> own;
  walk(modules, 0, seen, own);

  for (const std::size_t index : own) {
    const Module& module = own_.emplace_back(modules[index]);
    if (module.thread_locals().size != 0) with_thread_locals_.push_back(module);
    const std::vector<std::string_view> names = module.imports();
    imports_.insert(imports_.end(), names.begin(), names.end());
  }
  // A rank can block inside a parallel region, and libgomp keeps the current team in a thread-local variable.
  for (const std::size_t index : shared) {
    if (modules[index].file_name().starts_with("libgomp")) with_thread_locals_.push_back(modules[index]);
  }
}

void Program::withhold_from_linker() const {
  for (const Module& module : own_) {
    module.withhold_constructors();
    module.withhold_destructors();
  }
  for (const Module& module : Module::loaded()) {
    if (is_process_wide(module)) module.withhold_destructors();
  }
}

bool Program::contains(const void* address) const {
  return std::ranges::any_of(own_, [&](const Module& module) { return module.extent().contains(address_of(address)); });
}

bool Program::imports_any(std::initializer_list<std::string_view> symbols) const {
  return std::ranges::find_first_of(imports_, symbols) != imports_.end();
}

bool Program::may_have_variables() const { return std::ranges::any_of(own_, &Module::may_have_variables); }

bool Program::reads_cycle_counter() const {
  for (const Module& module : own_) {
    for (const Module::Segment& segment : module.segments()) {
      if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
      const Extent code = module.extent_of(segment);
      if (has_cycle_counter_read({pointer_at<const char>(code.begin), code.size})) return true;
    }
  }
  return false;
}

}  // namespace smpisim::runtime
