// `smpisim sweep`: runs a grid of simulations, each as a process of its own, and tabulates them.
#include <fmt/format.h>

#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "cli/commands.hpp"
#include "cli/sweep_store.hpp"
#include "runtime/session/outputs.hpp"
#include "runtime/session/setup.hpp"
#include "smpisim/config/options.hpp"
#include "smpisim/study/parallel.hpp"
#include "smpisim/study/sweep_report.hpp"
#include "smpisim/xml/load_platform.hpp"

namespace smpisim::cli {
namespace {

/// This process's place among those that a launcher started.
struct Share {
  std::size_t index = 0;
  std::size_t count = 1;
};

/// Open MPI, then MPICH and its kin, then srun. SLURM_NTASKS would not do: a batch script has it too, and is one task.
Share share_from_launcher() {
  using Names = std::pair<const char*, const char*>;
  for (const auto& [index_name, count_name] :
       {Names{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"}, Names{"PMI_RANK", "PMI_SIZE"},
        Names{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}}) {
    const char* const index = std::getenv(index_name);
    const char* const count = std::getenv(count_name);
    if (index == nullptr || count == nullptr) continue;
    const Share share{std::strtoull(index, nullptr, 10), std::strtoull(count, nullptr, 10)};
    if (share.index >= share.count) throw_input_error(index_name, " is ", index, ", but ", count_name, " is ", count);
    return share;
  }
  return {};
}

/// "1,2,6" or "4..64", which doubles.
void add_rank_counts(std::vector<int>& counts, std::string_view text) {
  const auto read = [](std::string_view number) {
    const double count = parse_number(number);
    if (!(count >= 1 && count <= 1 << 30) || count != std::floor(count))
      throw_input_error("'", number, "' is no number of ranks");
    return static_cast<long>(count);
  };
  while (!text.empty()) {
    const std::string_view field = take_field(text, ',');
    const std::size_t dots = field.find("..");
    const long first = read(field.substr(0, dots));
    const long last = dots == std::string_view::npos ? first : read(field.substr(dots + 2));
    if (last < first) throw_input_error("the range '", field, "' is empty");
    for (long count = first; count < last; count *= 2) counts.push_back(static_cast<int>(count));
    counts.push_back(static_cast<int>(last));
  }
}

std::string with_rank_count(std::string word, int ranks) {
  constexpr std::string_view mark = "{np}";
  for (std::size_t at = word.find(mark); at != std::string::npos; at = word.find(mark, at)) {
    word.replace(at, mark.size(), std::to_string(ranks));
  }
  return word;
}

/// The first platform's smpi/host-speed, for each platform that would have another. Left alone, each would take its
/// hosts to be as fast as this machine, and so all would compute alike.
std::map<std::string, double> corrected_host_speeds(const Words& platforms) {
  std::map<std::string, double> corrected;
  if (platforms.size() < 2) return corrected;
  std::optional<double> first;
  for (const std::string& path : platforms) {
    try {
      const Platform platform = load_platform(path);
      Config config;
      platform.configure(config);
      const double own = config.compute.host_speed.value_or(platform.host(0).speed());
      if (!first) first = own;
      if (own != *first) corrected[path] = *first;
    } catch (const InputError&) {
      continue;  // its points will say what is wrong with it
    }
  }
  return corrected;
}

class SweepCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.group("The grid");
    flags.add("-np,-n", "LIST", "Numbers of ranks, such as 1,8,27; 4..64 doubles from 4 to 64",
              [this](const std::string& text) { add_rank_counts(grid_.ranks, text); });
    flags.add("-platform", "FILE", grid_.platforms, "A platform; may be repeated");
    flags.add("--vary", "NAME:VALUE,...", "An option and its values; may be repeated",
              [this](const std::string& text) { add_option_values(text); });
    flags.add("--args", "WORDS", grid_.arguments,
              "Further arguments of the program, where {np} is the ranks; may be repeated");
    flags.group("Running");
    flags.add("-o,--output", "FOLDER", folder_, "Where the points and the tables go; by default, sweep");
    flags.add("-j,--jobs", "N", jobs_at_once_,
              "Points at a time; by default, one a core, or one a task under a launcher");
    flags.add("--weak", is_weak_, "The problem grows with the ranks, so the ideal time is constant");
    flags.add("--timeout", "TIME", "Stop a point after so much real time", [this](const std::string& text) {
      timeout_ = parse_time(text);
      if (!(timeout_ > 0)) throw InputError{"it must be above 0"};
    });
    flags.add("--input", "FILE", inputs_, "A further file, a change of which makes the stored points stale");
    flags.add("--retry", retries_, "Run again the stored points that did not finish");
    flags.add("-quiet", session_.quiet, "Leave out the progress and the table");
    Flags model;
    session_.declare_model(model);
    Flags fixed;
    fixed.group("For every point");
    for (const Flag& flag : model.all()) {
      if (flag.help.empty() || flag.names == "-np,-n" || flag.names == "-platform") continue;
      fixed.add(flag.names, flag.placeholder, flag.help, flag.take).follows_program = flag.follows_program;
    }
    declare_and_keep(flags, fixed, run_flags_);
    flags.program(program_);
  }

  int run() override {
    const Share share = share_from_launcher();
    // Another task could not tell an old failure from a new one.
    if (retries_ && share.count > 1) throw InputError{"--retry works only without a launcher"};
    const std::vector<SweepJob> jobs = make_jobs();
    Outputs outputs;
    const Words tables{folder_ + "/sweep.csv", folder_ + "/sweep.json", folder_ + "/sweep.html"};
    for (const std::string& table : tables) outputs.add("the table", table);
    for (const SweepJob& job : jobs) {
      outputs.protect_command(job.program);
      for (const std::string& input : job.inputs) outputs.protect("the input", input);
    }
    SweepStore store{folder_};
    for (const std::string& table : tables) remove_earlier(table);
    run_share(jobs, share, store);

    // A launcher ends all its tasks when one fails, so only a task that finds the sweep complete may.
    std::vector<SweepRow> rows;
    for (const SweepJob& job : jobs) {
      const std::optional<PointResult> result = store.find(job);
      if (!result && share.count > 1) return status_done;
      if (!result) throw_input_error("a file that the arguments name has changed meanwhile: ", job.point.arguments);
      rows.push_back({job.point, *result});
    }
    const Scaling scaling = is_weak_ ? Scaling::weak : Scaling::strong;
    add_speed_ups(rows, scaling);
    store.write_tables(fmt::to_string(fmt::join(program_, " ")), jobs, rows, scaling);
    if (!session_.quiet) {
      fmt::print(stderr, "\n{}\nsmpisim: {} holds sweep.csv, sweep.json and sweep.html\n", sweep_text(rows), folder_);
    }
    const auto failures = std::ranges::count_if(rows, [](const SweepRow& row) { return !row.result.is_done(); });
    if (failures == 0) return status_done;
    fmt::print(stderr, "smpisim: error: {} of {} points did not finish; --retry runs them again\n", failures,
               rows.size());
    return status_failed;
  }

 private:
  void add_option_values(std::string_view text) {
    const std::size_t end = text.find_first_of(":=");
    if (end == std::string_view::npos || trim(text.substr(end + 1)).empty()) {
      throw_input_error("'", text, "' is not of the form NAME:VALUE,VALUE");
    }
    const std::string key{trim(text.substr(0, end))};
    for (text.remove_prefix(end + 1); !text.empty();) grid_.options[key].emplace_back(take_field(text, ','));
  }

  /// Checks all that can be known without a run.
  std::vector<SweepJob> make_jobs() {
    if (program_.empty() || grid_.ranks.empty()) {
      throw InputError{"name the numbers of ranks and the program, as in: smpisim sweep -np 1..64 ./app"};
    }
    std::ranges::sort(grid_.ranks);
    program_.front() = checked_program(program_.front());
    inputs_.insert(inputs_.end(), {program_.front(), session_.hostfile});
    std::map<std::string, Words> platform_files;
    for (const std::string& platform : grid_.platforms) platform_files[platform] = files_of_platform(platform);
    const std::map<std::string, double> host_speeds = corrected_host_speeds(grid_.platforms);
    std::vector<SweepJob> jobs;
    for (const SweepPoint& point : grid_.points()) {
      SweepJob job{point, run_flags_, program_, platform_files[point.platform]};
      job.flags.push_back(concat("-np=", point.ranks));
      if (!point.platform.empty()) job.flags.push_back("-platform=" + point.platform);
      Config config;
      for (const auto& [key, value] : session_.settings) set_option(config, key, value);
      for (const auto& [key, value] : point.options) {
        set_option(config, key, value);
        job.flags.push_back(concat("--cfg=", key, ':', value));
      }
      if (!config.compute.host_speed && host_speeds.contains(point.platform)) {
        job.flags.push_back(fmt::format("--cfg=smpi/host-speed:{}f", host_speeds.at(point.platform)));
      }
      for (const std::string& word : split_words(point.arguments)) job.program.push_back(word);
      for (std::string& word : job.program) word = with_rank_count(word, point.ranks);
      job.inputs.insert(job.inputs.end(), inputs_.begin(), inputs_.end());
      job.inputs.push_back(config.compute.adjustment_file);
      std::erase(job.inputs, "");
      jobs.push_back(std::move(job));
    }
    return jobs;
  }

  /// The points are dealt out with the largest first, which evens the shares and leaves no long run for the end.
  void run_share(const std::vector<SweepJob>& jobs, Share share, SweepStore& store) const {
    std::vector<const SweepJob*> order;
    for (const SweepJob& job : jobs) order.push_back(&job);
    std::ranges::sort(order, {}, [](const SweepJob* job) { return std::pair{-job->point.ranks, job}; });
    std::vector<const SweepJob*> missing;
    std::size_t stored = 0;
    for (std::size_t i = share.index; i < order.size(); i += share.count) {
      const std::optional<PointResult> result = store.find(*order[i]);
      if (result && (result->is_done() || !retries_)) {
        ++stored;
      } else {
        missing.push_back(order[i]);
      }
    }
    const std::string task = share.count > 1 ? fmt::format("task {}: ", share.index) : "";
    if (!session_.quiet)
      fmt::print(stderr, "smpisim: {}{} to run, {} stored\n", task, count_text(missing.size(), "point"), stored);
    const int threads = jobs_at_once_ > 0 ? jobs_at_once_ : share.count > 1 ? 1 : usable_cores();
    std::atomic<std::size_t> finished = 0;
    for_each_index(missing.size(), static_cast<std::size_t>(threads), [&](std::size_t index) {
      const SweepJob& job = *missing[index];
      const PointResult result = store.run(job, timeout_);
      if (session_.quiet) return;
      const std::string series = job.point.series();
      fmt::print(stderr, "smpisim: {}{}/{}: {}{}{}: {}\n", task, ++finished, missing.size(),
                 count_text(static_cast<std::size_t>(job.point.ranks), "rank"), series.empty() ? "" : ", ", series,
                 result.is_done() ? duration_text(result.makespan)
                                  : concat(result.status_name(), "; see ", store.path_of(job, ".err")));
    });
  }

  SweepGrid grid_;
  SessionFlags session_;
  Words run_flags_;
  Words program_;
  Words inputs_;
  std::string folder_ = "sweep";
  int jobs_at_once_ = 0;
  double timeout_ = 0;
  bool is_weak_ = false;
  bool retries_ = false;
};

}  // namespace

std::unique_ptr<Command> make_sweep_command() { return std::make_unique<SweepCommand>(); }

}  // namespace smpisim::cli
