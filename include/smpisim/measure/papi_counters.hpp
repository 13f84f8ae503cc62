// Hardware and other counters through PAPI. Link with -lpapi.
//
// A thread can run only one event set of each component, so these are started once, for all ranks.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/measure/papi_library.hpp"

namespace smpisim {

namespace detail {

/// The event set of one component.
class PapiSet {
 public:
  PapiSet(const PapiLibrary& papi, int component) : papi_{&papi}, component_{component} {}
  PapiSet(PapiSet&& other) noexcept
      : papi_{other.papi_},
        component_{other.component_},
        handle_{std::exchange(other.handle_, PAPI_NULL)},
        is_running_{std::exchange(other.is_running_, false)},
        positions_{std::move(other.positions_)},
        values_{std::move(other.values_)} {}
  PapiSet& operator=(PapiSet&&) = delete;
  ~PapiSet() {
    if (is_running_) papi_->stop(handle_, values_.data());
    if (handle_ == PAPI_NULL) return;
    papi_->cleanup_eventset(handle_);
    papi_->destroy_eventset(&handle_);
  }

  [[nodiscard]] int component() const { return component_; }
  /// Where the newest event goes in `read`.
  [[nodiscard]] std::size_t last_position() const { return positions_.back(); }

  // These give PAPI's status.

  int add(int code, std::size_t position) {
    positions_.push_back(position);
    values_.push_back(0);
    const int status = handle_ == PAPI_NULL ? papi_->create_eventset(&handle_) : PAPI_OK;
    return status == PAPI_OK ? papi_->add_event(handle_, code) : status;
  }

  int start() {
    const int status = papi_->start(handle_);
    is_running_ = status == PAPI_OK;
    return status;
  }

  int read(std::span<std::int64_t> totals) {
    const int status = papi_->read(handle_, values_.data());
    for (std::size_t i = 0; i < values_.size(); ++i) totals[positions_[i]] = values_[i];
    return status;
  }

 private:
  const PapiLibrary* papi_;
  int component_;
  int handle_ = PAPI_NULL;
  bool is_running_ = false;
  std::vector<std::size_t> positions_;
  std::vector<long long> values_;
};

}  // namespace detail

class PapiCounters {
 public:
  /// Gives the library, initialised. It is not called until there is an event.
  using Loader = const PapiLibrary& (*)();

  /// Presets, such as "PAPI_TOT_INS", and native events of any components. Throws as `add_event` does.
  PapiCounters(std::initializer_list<const char*> events) : PapiCounters{&PapiLibrary::linked} {
    for (const char* event : events) add_event(event);
  }
  PapiCounters() : PapiCounters{&PapiLibrary::linked} {}
  explicit PapiCounters(Loader library) : library_{library} {}

  /// Tries the event beside the others. If it cannot be counted, throws CounterError and goes on with those.
  void add_event(const std::string& name) {
    if (std::find(names_.begin(), names_.end(), name) != names_.end()) {
      throw CounterError{"the event '" + name + "' is named twice", PAPI_EINVAL};
    }
    names_.push_back(name);
    reopen_or([this] { names_.pop_back(); });
  }

  /// Frees the event's hardware counter. It keeps its place among the names, and counts nothing until it is restored.
  void remove_event(const std::string& name) {
    if (!is_counting(name)) return;
    removed_.push_back(name);
    reopen_or([this] { removed_.pop_back(); });
  }

  /// Undoes `remove_event`, or throws as `add_event` does.
  void restore_event(const std::string& name) {
    if (std::erase(removed_, name) != 0) reopen_or([&] { removed_.push_back(name); });
  }

  [[nodiscard]] bool is_counting(const std::string& name) const {
    return std::find(names_.begin(), names_.end(), name) != names_.end() &&
           std::find(removed_.begin(), removed_.end(), name) == removed_.end();
  }

  /// Whether a CounterError's code says that other events have taken the hardware counters.
  static bool is_conflict(int status) { return status == PAPI_ECNFLCT || status == PAPI_ECOUNT; }

  /// Like `require_countable`, but the events being counted make way. Totals may then start anew.
  void require_countable_alone(const std::string& name) {
    sets_.clear();
    try {
      require_countable(name, library_);
    } catch (const InputError&) {
      if (is_started_) open();
      throw;
    }
    if (is_started_) open();
  }

  /// Throws CounterError unless the event can be counted on its own. It takes up no counter, and disturbs none.
  static void require_countable(const std::string& name, Loader library = &PapiLibrary::linked) {
    std::vector<detail::PapiSet> sets;
    add_to(sets, library(), name, 0);
    const int status = sets.front().start();
    if (status != PAPI_OK && status != PAPI_EISRUN) refuse(library(), name, status, false);
  }

  [[nodiscard]] std::span<const std::string> names() const { return names_; }

  void start() {
    open();
    is_started_ = true;
  }

  /// Throws CounterError for a software-defined event that no library came to define.
  void stop() {
    const std::vector<detail::PapiSet> running = std::exchange(sets_, {});
    is_started_ = false;
    for (std::size_t i = 0; i < tallies_.size() && !running.empty(); ++i) {
      if (tallies_[i].is_undefined)
        throw CounterError{"cannot count " + names_[i] + ": it was never defined", PAPI_ENOEVNT};
    }
  }

  /// What a reading adds to a counter, such as PAPI's own instructions, is left out.
  void read(std::span<std::int64_t> totals) {
    read_raw(totals);
    for (std::size_t i = 0; i < tallies_.size(); ++i) {
      Tally& tally = tallies_[i];
      if (tally.is_removed) totals[i] = tally.raw;
      tally.is_undefined = tally.is_undefined && totals[i] == undefined;
      const std::int64_t count = tally.is_undefined ? 0 : totals[i] - std::exchange(tally.raw, totals[i]);
      totals[i] = tally.total += count - std::clamp(count, std::int64_t{0}, tally.cost_of_reading);
    }
  }

 private:
  /// What PAPI reads for an sde::: event until a library registers it, from when on it counts from 0.
  static constexpr std::int64_t undefined = -1;

  struct Tally {
    bool is_undefined = false;
    bool is_removed = false;
    std::int64_t raw = 0;
    std::int64_t total = 0;
    std::int64_t cost_of_reading = std::numeric_limits<std::int64_t>::max();
  };

  /// After a change to the events. If they cannot be counted so, calls `undo` and throws.
  template <class Undo>
  void reopen_or(Undo undo) {
    try {
      open();
    } catch (const InputError&) {
      undo();
      if (is_started_) open();
      throw;
    }
    if (!is_started_) sets_.clear();
  }

  void open() {
    sets_.clear();
    std::vector<detail::PapiSet> sets;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (is_counting(names_[i])) add_to(sets, library_(), names_[i], i);
    }
    for (detail::PapiSet& set : sets) {
      const int status = set.start();
      if (status != PAPI_OK) refuse(library_(), names_[set.last_position()], status, names_.size() > 1);
    }
    sets_ = std::move(sets);
    calibrate();
  }

  static void add_to(std::vector<detail::PapiSet>& sets, const PapiLibrary& papi, const std::string& name,
                     std::size_t position) {
    papi.enrol_thread();
    int code = 0;
    int status = name.size() < PAPI_HUGE_STR_LEN ? papi.event_name_to_code(name.c_str(), &code) : PAPI_ENOEVNT;
    // The status is that of the last component to be asked, so it says little.
    if (status != PAPI_OK) refuse(papi, name, PAPI_ENOEVNT, false);
    if (PAPI_event_info_t info{}; papi.get_event_info(code, &info) == PAPI_OK && info.data_type == PAPI_DATATYPE_FP64) {
      throw CounterError{"cannot count " + name + ": its values are not whole numbers", PAPI_ENOSUPP};
    }
    const int component = papi.get_event_component(code);
    const auto is_its_set = [&](const detail::PapiSet& set) { return set.component() == component; };
    const auto found = std::find_if(sets.begin(), sets.end(), is_its_set);
    const bool has_company = found != sets.end();
    status = (has_company ? *found : sets.emplace_back(papi, component)).add(code, position);
    if (status != PAPI_OK) refuse(papi, name, status, has_company);
  }

  [[noreturn]] static void refuse(const PapiLibrary& papi, const std::string& name, int status, bool has_company) {
    std::string message = "cannot count " + name + ": " + papi.reason(status);
    const PAPI_component_info_t* cpu = papi.get_component_info(0);
    if (has_company && is_conflict(status)) {
      message += " (the other events leave no hardware counter for it; count fewer in one run)";
    } else if (status == PAPI_EISRUN) {
      message += " (another event set of its component is running on this thread)";
    } else if (cpu != nullptr && cpu->disabled != 0 && name.find(":::") == std::string::npos) {
      message.append(" (PAPI's ").append(cpu->name).append(" component is disabled: ").append(cpu->disabled_reason);
      message += ')';
    }
    throw CounterError{message, status};
  }

  void read_raw(std::span<std::int64_t> totals) {
    for (detail::PapiSet& set : sets_) {
      const int status = set.read(totals);
      if (status != PAPI_OK) [[unlikely]] {
        throw CounterError{"cannot read " + names_[set.last_position()] + ": " + library_().reason(status), status};
      }
    }
  }

  /// The least that each counter moves from one reading to the next.
  void calibrate() {
    constexpr int readings = 32;
    tallies_.assign(names_.size(), {});
    std::vector<std::int64_t> raw(names_.size());
    for (int reading = 0; reading < readings; ++reading) {
      read_raw(raw);
      for (std::size_t i = 0; i < raw.size(); ++i) {
        Tally& tally = tallies_[i];
        const std::int64_t count = raw[i] - std::exchange(tally.raw, raw[i]);
        if (reading > 0) tally.cost_of_reading = std::clamp(count, std::int64_t{0}, tally.cost_of_reading);
      }
    }
    for (std::size_t i = 0; i < raw.size(); ++i) {
      tallies_[i].is_removed = !is_counting(names_[i]);
      if (raw[i] == undefined && names_[i].starts_with("sde:::"))
        tallies_[i] = {.is_undefined = true, .cost_of_reading = 0};
    }
  }

  Loader library_;
  bool is_started_ = false;
  std::vector<std::string> names_;
  std::vector<std::string> removed_;
  std::vector<detail::PapiSet> sets_;
  std::vector<Tally> tallies_;
};

}  // namespace smpisim
