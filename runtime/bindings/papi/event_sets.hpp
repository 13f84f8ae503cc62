// One rank's event sets. Each is a Region of the simulation's own counters, so any number may run at once.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/bindings/papi/events.hpp"
#include "smpisim/mpi/regions.hpp"

namespace smpisim::runtime::papi {

class EventSet {
 public:
  explicit EventSet(Process& process) : process_{process} {}
  EventSet(const EventSet&) = delete;
  EventSet& operator=(const EventSet&) = delete;
  ~EventSet() {
    if (is_running()) Events::instance().note_running(codes_, -1);
  }

  [[nodiscard]] const std::vector<int>& codes() const { return codes_; }
  [[nodiscard]] bool is_running() const { return region_ && region_->is_running(); }

  void add(int code) {
    require(Events::instance().find(code) != nullptr, PAPI_ENOEVNT);
    begin_change();
    require(std::ranges::find(codes_, code) == codes_.end(), PAPI_ECNFLCT);
    std::vector<int> more = codes_;
    more.push_back(code);
    count(more);
    codes_ = std::move(more);
  }

  void remove(int code) {
    begin_change();
    require(std::erase(codes_, code) != 0);
  }

  void clear() {
    begin_change();
    codes_.clear();
  }

  void start(Location where) {
    require(!is_running(), PAPI_EISRUN);
    require(!codes_.empty());
    if (process_.phase() != Phase::initialised) add_note("PAPI counts only between MPI_Init and MPI_Finalize");
    count(codes_);
    Events::instance().note_running(codes_, 1);
    region().reset();
    block_on(region().start(where));
  }

  void stop(Location where) {
    require(is_running(), PAPI_ENOTRUN);
    block_on(region().stop(where));
    Events::instance().note_running(codes_, -1);
  }

  /// A set that is not running keeps the values that it stopped with.
  void update(Location where) {
    if (is_running()) block_on(region().read(where));
  }

  void reset() { region().reset(); }

  void store(long long* values) {
    for (const std::string& event : region().events()) *values++ = region().value(event);
  }

  void add_to(long long* values) {
    for (const std::string& event : region().events()) *values++ += region().value(event);
  }

 private:
  void count(const std::vector<int>& codes) {
    const int status = Events::instance().count(process_.rank(), codes);
    require(status == PAPI_OK, status);
  }

  void begin_change() {
    require(!is_running(), PAPI_EISRUN);
    region_.reset();
  }

  Region& region() {
    if (region_) return *region_;
    const OutsideRank outside;
    std::vector<std::string> names;
    for (const int code : codes_) names.push_back(Events::instance().name_of(code));
    return region_.emplace(process_.rank(), "event set", std::move(names));
  }

  Process& process_;
  std::vector<int> codes_;
  std::optional<Region> region_;
};

class RankState {
 public:
  static constexpr Slot slot = Slot::papi;

  explicit RankState(Process& owner) : process{owner} {}

  void require_initialised() const { require(is_initialised, PAPI_ENOINIT); }

  int create_set() {
    require_initialised();
    auto free = std::find(sets.begin(), sets.end(), nullptr);
    if (free == sets.end()) free = sets.emplace(free);
    *free = std::make_unique<EventSet>(process);
    return static_cast<int>(free - sets.begin());
  }

  EventSet& set(int handle) {
    const auto index = static_cast<std::size_t>(handle);
    require(index < sets.size() && sets[index], PAPI_ENOEVST);
    return *sets[index];
  }

  int code_of(const char* name) const {
    require_initialised();
    return Events::instance().code_of(process.rank(), name);
  }

  Process& process;
  bool is_initialised = false;
  int last_error = PAPI_OK;
  std::vector<std::unique_ptr<EventSet>> sets;
  EventSet high_level{process};
  PAPI_hw_info_t hardware{};
};

}  // namespace smpisim::runtime::papi
