// A temporary folder, and replays under round figures: 1 s of latency, 1,000 bytes a second and 1 flop a second.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "smpisim/replay/replay.hpp"
#include "smpisim/smpisim.hpp"

namespace replay_test {

using namespace smpisim;
using Times = std::vector<double>;

class Folder {
 public:
  Folder() : path_{(std::filesystem::temp_directory_path() / "replay-XXXXXX").string()} {
    if (::mkdtemp(path_.data()) == nullptr) throw OutputError{path_, errno};
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path_); }

  [[nodiscard]] std::string operator/(std::string_view name) const { return concat(path_, '/', name); }

  std::string write(std::string_view name, std::string_view text) const {
    write_file(*this / name, text);
    return *this / name;
  }

 private:
  std::string path_;
};

inline Platform round_platform(int hosts) {
  return make_platform(Crossbar{.hosts = hosts, .speed = 1, .bandwidth = 1000, .latency = 1});
}

/// Messages below 1,000 bytes are detached, and a poll costs 1 s.
inline Config round_config() {
  Config config = Config::ideal();
  set_option(config, "smpisim/defaults:simgrid");
  config.protocol.detached_below = 1000;
  config.costs.test = config.costs.iprobe = 1;
  config.poll_limit = 1000;
  return config;
}

struct Replayed {
  Times times;
  std::string remarks;
};

inline Replayed replayed(const Trace& trace, const Config& config = round_config()) {
  Replay replay{trace};
  Simulation simulation{round_platform(trace.ranks()), config};
  replay.launch(simulation);
  Replayed result{simulation.run().finish_times, ""};
  for (const std::string& remark : replay.remarks()) result.remarks += remark + '\n';
  return result;
}

inline Replayed replayed(std::string_view text, const Config& config = round_config()) {
  return replayed(parse_trace(text, "t"), config);
}

/// The message of the error that `action` throws.
template <class Action>
std::string failure(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

inline std::string refusal(std::string_view text) {
  return failure([text] { replayed(text); });
}

inline bool mentions(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

}  // namespace replay_test
