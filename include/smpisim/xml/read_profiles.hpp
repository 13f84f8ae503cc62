// The profiles of a platform file: those that hosts and links name by file, and <trace> with <trace_connect>.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/platform/builder.hpp"
#include "smpisim/xml/element.hpp"
#include "smpisim/xml/file_reader.hpp"
#include "smpisim/xml/load_profile.hpp"

namespace smpisim {

namespace detail {

class Profiles {
 public:
  using Shared = std::shared_ptr<const Profile>;

  Profiles(const XmlFile& file, FileReader read_file) : file_{&file}, read_file_{std::move(read_file)} {}

  /// Null if the attribute is absent. All that name one file share one profile.
  Shared from_attribute(const Element& element, const char* name) {
    if (!element.has(name)) return nullptr;
    Shared& profile = by_file_[element.required(name)];
    if (!profile) profile = element.read(name, [&](const std::string& path) { return from_file(path); });
    return profile;
  }

  void check_state_file(const Element& element) {
    if (const Shared profile = from_attribute(element, "state_file"); profile && turns_off(*profile)) {
      element.fail_at("state_file", in_quotes(element.optional("state_file")) + failure_refusal);
    }
  }

  void read_trace(const Element& element, PlatformBuilder& builder) {
    element.allow({"id", "periodicity", "file"});
    const std::string id = element.required("id");
    const double period = element.has("periodicity") ? element.read("periodicity", parse_time) : 0;
    if (traces_.contains(id)) throw_input_error("there is already a trace of that name");
    if (element.has("file")) {
      traces_[id] = element.read("file", [&](const std::string& path) { return from_file(path); });
      if (period > 0 && traces_[id]->period() == 0) {
        builder.add_note(element.where() +
                         ": as in SimGrid, periodicity has no effect on a trace read from a file; "
                         "give the file a PERIODICITY line");
      }
      return;
    }
    const std::string text = element.text();
    try {
      traces_[id] = keep(parse_profile(text, file_->name(), {period, seed_++, file_->line_at(element.offset())}));
    } catch (const InputError& error) {
      throw LocatedError{error.what()};
    }
  }

  /// It may precede both its trace and its host or link, so it waits for `connect_traces`.
  void read_connection(const Element& element) {
    element.allow_only({"trace", "element", "kind"});
    connections_.push_back(element);
  }

  void connect_traces(PlatformBuilder& builder) const {
    for (const Element& element : connections_) element.guard([&] { connect(element, builder); });
  }

 private:
  static constexpr const char* failure_refusal =
      " turns a host or link off, and failures are not simulated; remove it to simulate a run without them";

  static bool turns_off(const Profile& profile) {
    const auto steps = profile.steps();
    return std::any_of(steps.begin(), steps.end(), [](const Profile::Step& step) { return step.value == 0; });
  }

  /// Stochastic loops make many steps out of little text.
  Shared keep(Profile profile) {
    constexpr std::size_t most_steps = std::size_t{1} << 26;
    steps_ += profile.steps().size();
    if (steps_ > most_steps) throw_input_error("the profiles of a platform hold at most ", most_steps, " steps");
    return std::make_shared<const Profile>(std::move(profile));
  }

  /// A relative path starts beside the platform file.
  Shared from_file(const std::string& path) {
    const std::string folder = file_->name().substr(0, file_->name().rfind('/') + 1);
    const std::string full_path = path.starts_with('/') ? path : folder + path;
    return keep(parse_profile(read_file_(full_path), full_path, {.seed = seed_++}));
  }

  void connect(const Element& element, PlatformBuilder& builder) const {
    enum { host_state, link_state, speed, bandwidth, latency };
    const std::size_t kind = element.keyword("kind", {"HOST_AVAIL", "LINK_AVAIL", "SPEED", "BANDWIDTH", "LATENCY"});
    const std::string target = element.required("element");
    const auto trace = traces_.find(element.required("trace"));
    if (trace == traces_.end()) {
      element.fail_at("trace", "there is no <trace> named " + in_quotes(element.optional("trace")));
    }
    if (kind == speed) builder.set_speed_profile(target, trace->second);
    if (kind == bandwidth) builder.set_bandwidth_profile(target, trace->second);
    if (kind == latency) builder.set_latency_profile(target, trace->second);
    if ((kind == host_state || kind == link_state) && turns_off(*trace->second)) {
      element.fail_at("trace", in_quotes(trace->first) + failure_refusal);
    }
  }

  const XmlFile* file_;
  FileReader read_file_;
  std::map<std::string, Shared> by_file_;
  std::map<std::string, Shared> traces_;
  std::vector<Element> connections_;
  std::uint64_t seed_ = 0;  ///< profiles are seeded in order of appearance
  std::size_t steps_ = 0;
};

}  // namespace detail
}  // namespace smpisim
