// The functions of the per-rank papi.h.
#include <array>
#include <cmath>
#include <cstdio>

#include "runtime/bindings/papi/event_sets.hpp"
#include "runtime/process/kernel_calls.hpp"

namespace smpisim::runtime::papi {
namespace {

/// For a function that gives a status: what `action(state)` returns, or else PAPI_OK, or the Failure that it throws.
template <class Action, class... Arguments>
int answer(const char* name, Action action, Arguments... arguments) {
  const auto attempt = [&](Process& process) -> int {
    auto& state = process.state<RankState>();
    try {
      if constexpr (std::is_void_v<decltype(action(state))>) {
        action(state);
        return PAPI_OK;
      } else {
        return action(state);
      }
    } catch (const Failure& failure) {
      return state.last_error = failure.status;
    }
  };
  return enter(name, attempt, arguments...);
}

const char* text_of(int status) {
  constexpr std::array texts{"No error",
                             "Invalid argument",
                             "Out of memory",
                             "A system call failed",
                             "The component does not support this",
                             "Access to the counters was lost",
                             "Internal error",
                             "Event does not exist",
                             "Event cannot be counted beside the others",
                             "Event set is not running",
                             "Event set is running",
                             "No such event set",
                             "Not a preset event",
                             "This machine has no hardware counters",
                             "Unknown error",
                             "Not permitted",
                             "PAPI is not initialised",
                             "No such component",
                             "Not supported",
                             "Not implemented",
                             "Buffer is too small",
                             "The domain does not allow this",
                             "Bad or missing attributes of an event",
                             "Too many events or attributes",
                             "Bad combination of features",
                             "The event's component is disabled",
                             "The component starts on first use",
                             "Event needs more than one pass"};
  return status <= PAPI_OK && status >= PAPI_EMULPASS ? texts[static_cast<std::size_t>(-status)] : nullptr;
}

template <std::size_t Size>
void copy_text(char (&to)[Size], const std::string& text) {
  to[text.copy(to, Size - 1)] = '\0';
}

void require_countable(RankState& state, int code) {
  state.require_initialised();
  const int status = Events::instance().query(state.process.rank(), Events::instance().name_of(code), true);
  require(status == PAPI_OK, status);
}

bool is_countable(RankState& state, int code) {
  return Events::instance().query(state.process.rank(), Events::instance().name_of(code), false) == PAPI_OK;
}

/// Stops at the first failure; if any succeeded before it, gives their number.
int change_each(EventSet& set, void (EventSet::*change)(int), const int* codes, int count) {
  require(codes != nullptr && count > 0);
  for (int done = 0; done < count; ++done) {
    try {
      (set.*change)(codes[done]);
    } catch (const Failure&) {
      if (done == 0) throw;
      return done;
    }
  }
  return PAPI_OK;
}

EventSet& updated(EventSet& set, const long long* values, Location where) {
  require(values != nullptr);
  set.update(where);
  return set;
}

EventSet& high_level(RankState& state, int count) {
  require(state.high_level.is_running(), PAPI_ENOTRUN);
  require(count >= static_cast<int>(state.high_level.codes().size()));
  return state.high_level;
}

constexpr double in_cycles = 0;

long long clock_in(double ticks_per_second, const char* name, const void* caller) {
  return enter(name, [&](Process& process) {
    const double seconds = read_clock(process, caller);
    return std::llround(seconds * (ticks_per_second > 0 ? ticks_per_second : cycles_per_second(process.rank().host())));
  });
}

}  // namespace
}  // namespace smpisim::runtime::papi

using namespace smpisim::runtime;
using namespace smpisim::runtime::papi;

// Each defines PAPI_name; the body sees the rank's `state`, and `where` it was called.
// clang-format off
#define SMPISIM_DEFINE(name, parameters, arguments, ...)                                    \
  int PAPI_##name parameters {                                                              \
    [[maybe_unused]] const smpisim::Location where = call_site(__builtin_return_address(0)); \
    return answer(__func__, [&]([[maybe_unused]] RankState& state) __VA_ARGS__ SMPISIM_AFTER_COMMA arguments); \
  }
#define SMPISIM_AFTER_COMMA(...) __VA_OPT__(,) __VA_ARGS__
#define SMPISIM_DEFINE_CLOCK(name, ticks_per_second) \
  long long PAPI_get_##name() { return clock_in(ticks_per_second, __func__, __builtin_return_address(0)); }

// A program may have been compiled with any version's header.
SMPISIM_DEFINE(library_init, (int version), (version), {
  require(PAPI_VERSION_MAJOR(version) > 0);
  state.is_initialised = true;
  return version;
})
SMPISIM_DEFINE(is_initialized, (), (), { return state.is_initialised ? PAPI_LOW_LEVEL_INITED : PAPI_NOT_INITED; })
SMPISIM_DEFINE(thread_init, (unsigned long (*identify)()), (identify), { state.require_initialised(); })
SMPISIM_DEFINE(register_thread, (), (), { state.require_initialised(); })
SMPISIM_DEFINE(unregister_thread, (), (), { state.require_initialised(); })
SMPISIM_DEFINE(set_debug, (int level), (level), { require(level >= PAPI_QUIET && level <= PAPI_VERB_ESTOP); })
SMPISIM_DEFINE(set_domain, (int domain), (domain), { require(domain == PAPI_DOM_USER, PAPI_ENOSUPP); })

SMPISIM_DEFINE(event_name_to_code, (const char* name, int* code), (name, code), {
  require(code != nullptr);
  *code = state.code_of(name);
})
SMPISIM_DEFINE(event_code_to_name, (int code, char* name), (code, name), {
  require(name != nullptr);
  name[Events::instance().name_of(code).copy(name, PAPI_MAX_STR_LEN - 1)] = '\0';
})
SMPISIM_DEFINE(query_event, (int code), (code), { require_countable(state, code); })
SMPISIM_DEFINE(query_named_event, (const char* name), (name), { require_countable(state, state.code_of(name)); })
SMPISIM_DEFINE(get_event_info, (int code, PAPI_event_info_t* info), (code, info), {
  require(info != nullptr);
  const std::string name = Events::instance().name_of(code);
  info->event_code = static_cast<unsigned>(code);
  copy_text(info->symbol, name);
  copy_text(info->short_descr, name);
  copy_text(info->long_descr, name);
  info->count = is_countable(state, code) ? 1 : 0;
})
SMPISIM_DEFINE(enum_event, (int* code, int modifier), (code, modifier), {
  require(code != nullptr && modifier >= PAPI_ENUM_EVENTS && modifier <= PAPI_PRESET_ENUM_AVAIL);
  require(modifier == PAPI_ENUM_FIRST || Events::instance().find(*code) != nullptr, PAPI_ENOEVNT);
  int next = modifier == PAPI_ENUM_FIRST ? Events::first_code(*code) : *code + 1;
  while (modifier == PAPI_PRESET_ENUM_AVAIL && !is_countable(state, next)) ++next;
  require(Events::instance().find(next) != nullptr, PAPI_ENOEVNT);
  *code = next;
})

SMPISIM_DEFINE(create_eventset, (int* set), (set), {
  require(set != nullptr && *set == PAPI_NULL);
  *set = state.create_set();
})
SMPISIM_DEFINE(assign_eventset_component, (int set, int component), (set, component), { state.set(set); })
SMPISIM_DEFINE(add_event, (int set, int code), (set, code), { state.set(set).add(code); })
SMPISIM_DEFINE(add_named_event, (int set, const char* name), (set, name), { state.set(set).add(state.code_of(name)); })
SMPISIM_DEFINE(add_events, (int set, int* codes, int count), (set, codes, count), {
  return change_each(state.set(set), &EventSet::add, codes, count);
})
SMPISIM_DEFINE(remove_event, (int set, int code), (set, code), { state.set(set).remove(code); })
SMPISIM_DEFINE(remove_named_event, (int set, const char* name), (set, name), {
  state.set(set).remove(state.code_of(name));
})
SMPISIM_DEFINE(remove_events, (int set, int* codes, int count), (set, codes, count), {
  return change_each(state.set(set), &EventSet::remove, codes, count);
})
SMPISIM_DEFINE(num_events, (int set), (set), { return static_cast<int>(state.set(set).codes().size()); })
SMPISIM_DEFINE(list_events, (int set, int* codes, int* count), (set, codes, count), {
  require(count != nullptr && *count >= 0 && (codes != nullptr || *count == 0));
  const std::vector<int>& all = state.set(set).codes();
  std::copy_n(all.begin(), std::min(all.size(), static_cast<std::size_t>(*count)), codes);
  *count = static_cast<int>(all.size());
})
SMPISIM_DEFINE(state, (int set, int* result), (set, result), {
  require(result != nullptr);
  *result = state.set(set).is_running() ? PAPI_RUNNING : PAPI_STOPPED;
})
SMPISIM_DEFINE(cleanup_eventset, (int set), (set), { state.set(set).clear(); })
SMPISIM_DEFINE(destroy_eventset, (int* set), (set), {
  require(set != nullptr);
  require(!state.set(*set).is_running(), PAPI_EISRUN);
  require(state.set(*set).codes().empty());
  state.sets[static_cast<std::size_t>(std::exchange(*set, PAPI_NULL))].reset();
})

SMPISIM_DEFINE(start, (int set), (set), { state.set(set).start(where); })
SMPISIM_DEFINE(read, (int set, long long* values), (set, values), {
  updated(state.set(set), values, where).store(values);
})
SMPISIM_DEFINE(read_ts, (int set, long long* values, long long* nanoseconds), (set, values, nanoseconds), {
  require(nanoseconds != nullptr);
  updated(state.set(set), values, where).store(values);
  *nanoseconds = std::llround(state.process.rank().now() * 1e9);
})
SMPISIM_DEFINE(accum, (int set, long long* values), (set, values), {
  updated(state.set(set), values, where).add_to(values);
  state.set(set).reset();
})
SMPISIM_DEFINE(reset, (int set), (set), {
  state.set(set).update(where);
  state.set(set).reset();
})
SMPISIM_DEFINE(stop, (int set, long long* values), (set, values), {
  state.set(set).stop(where);
  if (values != nullptr) state.set(set).store(values);
})

SMPISIM_DEFINE_CLOCK(real_usec, 1e6)
SMPISIM_DEFINE_CLOCK(real_nsec, 1e9)
SMPISIM_DEFINE_CLOCK(real_cyc, in_cycles)
SMPISIM_DEFINE_CLOCK(virt_usec, 1e6)
SMPISIM_DEFINE_CLOCK(virt_nsec, 1e9)
SMPISIM_DEFINE_CLOCK(virt_cyc, in_cycles)

SMPISIM_DEFINE(start_counters, (int* codes, int count), (codes, count), {
  require(codes != nullptr && count > 0);
  state.is_initialised = true;
  state.high_level.clear();
  for (const int code : std::span{codes, static_cast<std::size_t>(count)}) state.high_level.add(code);
  state.high_level.start(where);
})
SMPISIM_DEFINE(read_counters, (long long* values, int count), (values, count), {
  updated(high_level(state, count), values, where).store(values);
  state.high_level.reset();
})
SMPISIM_DEFINE(accum_counters, (long long* values, int count), (values, count), {
  updated(high_level(state, count), values, where).add_to(values);
  state.high_level.reset();
})
SMPISIM_DEFINE(stop_counters, (long long* values, int count), (values, count), {
  high_level(state, values != nullptr ? count : INT32_MAX).stop(where);
  if (values != nullptr) state.high_level.store(values);
})
// clang-format on

void PAPI_shutdown() {
  enter(__func__, [](Process& process) {
    process.state<RankState>().sets.clear();
    process.state<RankState>().is_initialised = false;
  });
}

char* PAPI_strerror(int status) {
  const auto text = [=](Process& /*process*/) { return const_cast<char*>(text_of(status)); };  // NOLINT(*-const-cast)
  return enter(__func__, text, status);
}

void PAPI_perror(const char* prefix) {
  const auto print = [=](Process& process) {
    const bool has_prefix = prefix != nullptr && *prefix != '\0';
    const char* text = text_of(process.state<RankState>().last_error);
    std::fprintf(stderr, "%s%s%s\n", has_prefix ? prefix : "", has_prefix ? ": " : "", text ? text : "Unknown error");
  };
  enter(__func__, print, prefix);
}

const PAPI_hw_info_t* PAPI_get_hardware_info() {
  return enter(__func__, [](Process& process) -> const PAPI_hw_info_t* {
    const smpisim::Host& host = process.rank().host();
    PAPI_hw_info_t& info = process.state<RankState>().hardware;
    info.ncpu = info.cores = info.totalcpus = host.cores();
    info.threads = info.sockets = info.nnodes = 1;
    copy_text(info.vendor_string, "smpisim");
    copy_text(info.model_string, host.name());
    info.mhz = static_cast<float>(cycles_per_second(host) / 1e6);
    info.cpu_max_mhz = info.cpu_min_mhz = static_cast<int>(std::min(info.mhz, 1e9F));
    return &info;
  });
}
