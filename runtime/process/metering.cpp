#include "runtime/process/metering.hpp"

#include "runtime/process/cache_warming.hpp"
#include "runtime/process/process.hpp"

namespace smpisim::runtime {
namespace {

[[gnu::noinline]] void empty_call() { const OffTheMeter off; }

}  // namespace

// Never inlined, so that `empty_call` costs what a call of the program does.

[[gnu::noinline]] void detail::hold_meter() {
  Process* const process = running_process();
  const OutsideRank with_real_clocks;
  const bool was_held = meter->is_held();
  const double seconds = meter->hold();
  CacheWarmer* const warmer = CacheWarmer::instance();
  if (warmer != nullptr && process != nullptr && !was_held) warmer->after_burst(*process, seconds);
}

[[gnu::noinline]] void detail::release_meter() {
  CacheWarmer* const warmer = CacheWarmer::instance();
  if (warmer != nullptr && running_process() != nullptr) warmer->before_burst(*running_process());
  const OutsideRank with_real_clocks;
  meter->release();
}

void use_meter(Meter* meter) {
  if (std::exchange(detail::meter, meter) != meter && meter != nullptr) meter->set_empty_call(&empty_call);
}

}  // namespace smpisim::runtime
