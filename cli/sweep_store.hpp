// The folder of a sweep. Each point is a file, named by all that decides its result and put in place whole; so the
// folder is right whenever a sweep is killed, and any number of tasks can fill it without talking to each other.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "cli/subprocess.hpp"
#include "smpisim/study/sweep.hpp"

namespace smpisim::cli {

/// One run of `smpisim run`.
struct SweepJob {
  SweepPoint point;
  Words flags;
  Words program;  ///< with its arguments
  Words inputs;   ///< the files whose content decides the result
};

/// Several threads may use one.
class SweepStore {
 public:
  /// Makes the folder. Throws InputError.
  explicit SweepStore(std::filesystem::path folder);

  /// Empty if the job has not been run on its files as they are now. Throws InputError if one cannot be read.
  std::optional<PointResult> find(const SweepJob& job);

  /// Runs the job and stores its result, whatever that is.
  PointResult run(const SweepJob& job, double timeout);

  /// The file of the job with this extension: ".out" and ".err" hold what it printed.
  std::string path_of(const SweepJob& job, const std::string& extension);

  /// Writes sweep.csv, sweep.json and sweep.html.
  void write_tables(const std::string& title, const std::vector<SweepJob>& jobs, const std::vector<SweepRow>& rows,
                    Scaling scaling);

 private:
  /// Of a file's content when it was first asked for.
  std::string fingerprint(const std::string& path);

  std::filesystem::path folder_;
  std::mutex mutex_;
  std::map<std::string, std::string> fingerprints_;
};

}  // namespace smpisim::cli
