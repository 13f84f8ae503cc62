#include "cli/sweep_store.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "smpisim/base/text_file.hpp"
#include "smpisim/base/version.hpp"
#include "smpisim/io/output_file.hpp"
#include "smpisim/study/sweep_report.hpp"

namespace smpisim::cli {

namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

std::string json_text(const Json& json) { return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n'; }

/// Discarded if the file is missing or damaged.
Json read_json(const std::string& path) { return Json::parse(std::ifstream{path}, nullptr, false); }

std::size_t mix(std::size_t hash, std::string_view text) {
  return hash * 0x9E3779B97F4A7C15U + std::hash<std::string_view>{}(text) + 1;
}

std::string hash_file(const std::string& path) {
  std::ifstream file{path, std::ios::binary};
  std::string block(1 << 16, '\0');
  std::size_t hash = 0;
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    hash = mix(hash, {block.data(), static_cast<std::size_t>(file.gcount())});
  }
  if (!file.eof()) throw_input_error("cannot read ", path, ": ", std::generic_category().message(errno));
  return fmt::format("{:016x}", hash);
}

/// The regular files that the program's arguments name, alone or after '=', by position, and when each was written.
std::map<std::string, std::pair<std::string, fs::file_time_type>> argument_files(const SweepJob& job) {
  std::map<std::string, std::pair<std::string, fs::file_time_type>> files;
  for (std::size_t i = 1; i < job.program.size(); ++i) {
    for (const std::string& path : {job.program[i].substr(job.program[i].find('=') + 1), job.program[i]}) {
      std::error_code absent;
      if (!fs::is_regular_file(path, absent) || access(path.c_str(), R_OK) != 0) continue;
      files[std::to_string(i)] = {path, fs::last_write_time(path, absent)};
    }
  }
  return files;
}

/// The first error that smpisim printed, or else how the run ended.
std::string cause_of(const Ending& ending, const std::string& errors) {
  std::ifstream file{errors};
  for (std::string line; std::getline(file, line);) {
    for (const std::string_view marker : {"smpisim: error: ", "smpisim: rank "}) {
      if (line.starts_with(marker)) return line.substr(marker.rfind(": ") + 2, 300);
    }
  }
  return "the program " + ending.text();
}

}  // namespace

SweepStore::SweepStore(fs::path folder) : folder_{std::move(folder)} {
  std::error_code error;
  fs::create_directories(folder_ / "points", error);
  if (error) throw OutputError{folder_ / "points", error.value()};
}

std::string SweepStore::fingerprint(const std::string& path) {
  const std::scoped_lock lock{mutex_};
  const auto found = fingerprints_.find(path);
  return found != fingerprints_.end() ? found->second : fingerprints_.emplace(path, hash_file(path)).first->second;
}

std::string SweepStore::path_of(const SweepJob& job, const std::string& extension) {
  std::size_t hash = mix(0, version);
  for (const std::string& word : job.flags) hash = mix(hash, word);
  for (const std::string& word : job.program) hash = mix(hash, word);
  for (const std::string& path : job.inputs) hash = mix(hash, fingerprint(path));
  return folder_ / "points" / fmt::format("np{}-{:016x}{}", job.point.ranks, hash, extension);
}

std::optional<PointResult> SweepStore::find(const SweepJob& job) try {
  const Json record = read_json(path_of(job, ".json"));
  const auto files = argument_files(job);
  for (const auto& read : record.at("read").items()) {
    const auto file = files.find(read.key());
    if (file == files.end() || read.value() != fingerprint(file->second.first)) return std::nullopt;
  }
  const auto* const status = std::ranges::find(PointResult::status_names, record.at("status").get<std::string>());
  if (status == PointResult::status_names.end()) return std::nullopt;
  return PointResult{static_cast<PointResult::Status>(status - PointResult::status_names.begin()),
                     record.at("makespan"), record.at("messages"), record.at("error")};
} catch (const Json::exception&) {
  return std::nullopt;
}

PointResult SweepStore::run(const SweepJob& job, double timeout) {
  const std::string results = path_of(job, ".run.json");
  const std::string errors = path_of(job, ".err");
  Words words{own_executable(), "run", "--json=" + results};
  words.insert(words.end(), job.flags.begin(), job.flags.end());
  words.emplace_back("--");
  words.insert(words.end(), job.program.begin(), job.program.end());
  fs::remove(results);
  const auto files_before = argument_files(job);
  Json read = Json::object();
  for (const auto& [position, file] : files_before) read[position] = fingerprint(file.first);

  const Ending ending = run_child({words, "/dev/null", path_of(job, ".out"), errors, timeout});
  // If the whole sweep is being killed, this process is next, and the point must not be taken for a failure.
  const bool was_killed = ending.status > 128 && !ending.timed_out &&
                          std::ranges::count(std::array{SIGINT, SIGTERM, SIGKILL, SIGHUP}, ending.status - 128) > 0;
  if (was_killed) std::this_thread::sleep_for(std::chrono::seconds{2});

  PointResult result;
  if (const Json report = read_json(results); ending.is_good() && report.contains("makespan")) {
    result = {PointResult::Status::done, report.at("makespan"), report.at("messages")};
  } else if (ending.timed_out) {
    result = {.status = PointResult::Status::timeout, .error = fmt::format("stopped after {:g} s", timeout)};
  } else {
    result.error = cause_of(ending, errors);
    // A program may also exit with the status of a deadlock.
    if (ending.status == status_deadlock && result.error.starts_with("deadlock"))
      result.status = PointResult::Status::deadlock;
  }
  // A file that the run wrote is no input.
  const auto files_after = argument_files(job);
  for (const auto& [position, file] : files_before) {
    if (!files_after.contains(position) || files_after.at(position) != file) read.erase(position);
  }
  write_file(path_of(job, ".json"), json_text({{"flags", job.flags},
                                               {"program", job.program},
                                               {"read", read},
                                               {"status", result.status_name()},
                                               {"makespan", result.makespan},
                                               {"messages", result.messages},
                                               {"error", result.error}}));
  return result;
}

void SweepStore::write_tables(const std::string& title, const std::vector<SweepJob>& jobs,
                              const std::vector<SweepRow>& rows, Scaling scaling) {
  const auto number = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  Json points = Json::array();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto& [point, result, speed_up, efficiency] = rows[i];
    points.push_back({{"ranks", point.ranks},
                      {"platform", point.platform},
                      {"options", std::map(point.options.begin(), point.options.end())},
                      {"arguments", point.arguments},
                      {"status", result.status_name()},
                      {"makespan", result.is_done() ? Json(result.makespan) : Json()},
                      {"speed_up", number(speed_up)},
                      {"efficiency", number(efficiency)},
                      {"messages", result.is_done() ? Json(result.messages) : Json()},
                      {"error", result.error},
                      {"files", "points" / fs::path{path_of(jobs[i], "")}.filename()}});
  }
  write_file(folder_ / "sweep.json", json_text({{"format", 1},
                                                {"program", title},
                                                {"scaling", scaling == Scaling::strong ? "strong" : "weak"},
                                                {"points", points}}));
  write_file(folder_ / "sweep.csv", sweep_csv(rows));
  write_file(folder_ / "sweep.html", sweep_page(title, rows, scaling));
}

}  // namespace smpisim::cli
