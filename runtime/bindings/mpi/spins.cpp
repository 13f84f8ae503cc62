#include "runtime/bindings/mpi/spins.hpp"

#include <bit>
#include <span>
#include <vector>

#include "runtime/bindings/mpi/rank_state.hpp"
#include "smpisim/mpi/rank.hpp"
#include "smpisim/p2p/polling.hpp"

namespace smpisim::bindings {
namespace {

using Words = std::span<const std::uintptr_t>;

// A stack has gaps that AddressSanitizer forbids, so these two use no memcpy and no memcmp.
[[gnu::no_sanitize_address]] void keep(Words state, StackSnapshot& snapshot) {
  snapshot.words.resize(state.size());
  const volatile std::uintptr_t* const words = state.data();
  for (std::size_t i = 0; i < state.size(); ++i) snapshot.words[i] = words[i];
  snapshot.differs_at = 0;
}

/// The word that differed last time, such as a loop's counter, is tried first.
[[gnu::no_sanitize_address]] bool is_as_kept(Words state, StackSnapshot& snapshot) {
  const std::uintptr_t* const words = state.data();
  std::size_t& at = snapshot.differs_at;
  if (state.size() != snapshot.words.size() || words[at] != snapshot.words[at]) return false;
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (words[i] == snapshot.words[i]) continue;
    at = i;
    return false;
  }
  return true;
}

}  // namespace

/// Brent's search for a cycle: a snapshot at each power of two, and a comparison at every poll after it.
void look_for_repetition(const std::uintptr_t* saved, const void* caller) {
  constexpr std::uint64_t first_snapshot = 8;
  constexpr std::size_t words_per_poll = 8;  // so that copying a deep stack costs less than the polls before it
  runtime::Process* const running = runtime::running_process();
  if (running == nullptr || running->phase() != runtime::Phase::initialised || !running->may_block()) return;
  Endpoint& rank = detail::endpoint_of(running->rank());
  MessageLayer& layer = rank.message_layer();
  if (layer.news_listener() == nullptr) return;
  const detail::SpinWatch::Spin& spin = detail::SpinWatch::of(layer).spin_of(rank.id());
  if (spin.failures < first_snapshot || spin.repeats || rank.boundary().activity().has_communicated) return;

  const std::size_t bytes = running->stack_top() - reinterpret_cast<std::uintptr_t>(saved);
  if (bytes > layer.config().process.stack_kib * 1024) return;  // on a stack of the program's own
  const Words state{saved, bytes / sizeof *saved};
  StackSnapshot& snapshot = rank_state().polled_stack;
  if (snapshot.spin_began == spin.began && spin.failures > snapshot.failures && is_as_kept(state, snapshot)) {
    return runtime::block_on(detail::announce_spin(rank, runtime::call_site(caller)));
  }
  if (!std::has_single_bit(spin.failures) || spin.failures * words_per_poll < state.size()) return;
  keep(state, snapshot);
  snapshot.spin_began = spin.began;
  snapshot.failures = spin.failures;
}

}  // namespace smpisim::bindings
