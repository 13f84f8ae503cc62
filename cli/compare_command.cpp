// `smpisim compare`: runs a program once, recording it, and replays that recording under each variant.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <optional>

#include "cli/commands.hpp"
#include "cli/compare_variants.hpp"
#include "cli/subprocess.hpp"
#include "runtime/session/session.hpp"
#include "smpisim/base/text_file.hpp"
#include "smpisim/io/output_file.hpp"
#include "smpisim/io/quantities.hpp"
#include "smpisim/io/text_table.hpp"
#include "smpisim/mpi/simulation_base.hpp"
#include "smpisim/study/simulators.hpp"

namespace smpisim::cli {
namespace {

using Json = nlohmann::ordered_json;

/// One recording, and what it gives under each variant.
struct Trial {
  std::string trace;
  Json live = Json::object();  ///< the results of the run that was recorded
  double baseline = 0;
  std::vector<double> makespans{};
};

double change_of(double makespan, double baseline) { return baseline > 0 ? makespan / baseline - 1 : 0; }
std::string change_text(double change) { return change == 0 ? "none" : fmt::format("{:+.2f}%", 100 * change); }

class CompareCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.group("Questions");
    flags.add("--scale", "WHAT=FACTOR", "A variant with bandwidth, latency or speed multiplied; commas combine them",
              [this](const std::string& text) {
                check_scales(text);
                variant_texts_.push_back(text);
              });
    flags.add("--variant", "WHAT=VALUE", variant_texts_,
              "Likewise, also for add-latency, platform, hostfile or an option");
    flags.add("--tolerance", "PERCENT", "Find the added latency that slows the run by this much",
              [this](const std::string& text) {
                tolerance_ =
                    parse_number(std::string_view{text}.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)));
                if (!(*tolerance_ > 0 && *tolerance_ < 1e6)) throw InputError{"it must be above 0 and below 1000000"};
              });
    flags.add("--best-algorithms", wants_algorithms_, "Find the best algorithm for each collective that is called");
    flags.add("--repeat", "N", repeats_, "Run the program N times, to give the spread of each change");
    flags.add("-replay", "TRACE", trace_, "Use a time-independent trace instead of a program");
    flags.add("-j,--jobs", "N", jobs_, "Replays at a time; by default, one a core");
    Flags model;
    session_.declare_model(model);
    declare_and_keep(flags, model, run_flags_);
    session_.declare_results(flags);
    flags.program(program_);
  }

  int run() override {
    check_flags();
    if (!session_.json.empty()) OutputFile{session_.json}.write("");
    // Every variant is checked before the program runs, which may take long.
    const int ranks = trace_.empty() ? 0 : load(trace_).ranks();
    setup_.emplace(make_setup(session_, {}, ranks));
    Outputs outputs;
    outputs.add("the JSON", session_.json);
    outputs.protect_setup(session_, setup_->config);
    if (trace_.empty()) {
      outputs.protect("the program", checked_program(program_.front()));
      outputs.protect_command(program_);
    } else {
      outputs.protect_trace(trace_, load(trace_));
    }
    for (const std::string& text : variant_texts_) {
      variants_.push_back(make_variant(text, session_, setup_->ranks, outputs));
    }
    remove_earlier(session_.json);

    const ScratchFolder folder{std::filesystem::temp_directory_path()};
    for (int repeat = 0; repeat < repeats_; ++repeat) {
      Trial& trial = trials_.emplace_back(Trial{trace_.empty() ? folder.file(concat("run-", repeat, ".txt")) : trace_});
      if (const int status = trace_.empty() ? record(trial, folder) : 0; status != 0) return status;
      trial.baseline = compare(trial).baseline().makespan;
      trial.makespans = comparison_->makespans(variants_);
    }
    // What is reported is one whole run, so that its figures agree with each other.
    std::vector<Trial> in_order = trials_;
    std::ranges::sort(in_order, {}, &Trial::baseline);
    report(in_order[(in_order.size() - 1) / 2]);
    return status_done;
  }

 private:
  void check_flags() const {
    if (program_.empty() == trace_.empty()) {
      throw InputError{
          "name a program, or else a trace with -replay, as in: smpisim compare -np 8 --scale bandwidth=2 ./app"};
    }
    if (variant_texts_.empty() && !tolerance_ && !wants_algorithms_) {
      throw InputError{"there is nothing to compare: give --scale, --variant, --tolerance or --best-algorithms"};
    }
    if (repeats_ > 1 && !trace_.empty())
      throw InputError{"every replay of a trace is the same, so --repeat needs a program"};
  }

  const Trace& load(const std::string& path) {
    if (std::exchange(loaded_path_, path) != path) {
      comparison_.reset();
      loaded_ = load_trace(path);
      if (session_.ranks > 0 && session_.ranks != loaded_->ranks()) {
        throw_input_error(path, " has ", loaded_->ranks(), " ranks, not the ", session_.ranks, " of -np");
      }
    }
    return *loaded_;
  }

  const Comparison& compare(const Trial& trial) {
    const Trace& trace = load(trial.trace);
    if (!comparison_) {
      comparison_.emplace(replay_of(trace), *setup_, jobs_);
    }
    return *comparison_;
  }

  /// Returns the program's status. Only the first run has the standard input and output.
  int record(Trial& trial, const ScratchFolder& folder) const {
    const std::string results = folder.file("results.json");
    const std::string quiet = trials_.size() > 1 ? "/dev/null" : "";
    Words words{own_executable(), "run"};
    words.insert(words.end(), run_flags_.begin(), run_flags_.end());
    words.insert(words.end(), {"-quiet", "-trace-ti", "-trace-file=" + trial.trace,
                               "--cfg=tracing/smpi/format/ti-one-file:yes", "--json=" + results, "--"});
    words.insert(words.end(), program_.begin(), program_.end());
    const Ending ending = run_child({words, quiet, quiet});
    if (ending.is_good()) {
      trial.live = Json::parse(detail::read_text_file(results));
    } else {
      fmt::print(stderr, "smpisim: error: {} {}, so nothing was compared\n", program_.front(), ending.text());
    }
    return ending.status;
  }

  void report(const Trial& trial) {
    const Comparison& comparison = compare(trial);
    Results results;
    results.report = comparison.baseline();
    results.notes = trial.live.value("notes", setup_->notes);
    if (!trace_.empty()) {  // a run has printed its own
      results.warnings = setup_->warnings;
      for (const std::string& remark : load(trace_).remarks()) results.warnings.push_back(remark);
    }
    results.summary.emplace_back(
        "computation", !trace_.empty() ? "the flops that the trace gives"
                       : repeats_ == 1
                           ? "that of one run, the same in every variant"
                           : fmt::format("that of the median of {} runs, the same in every variant", repeats_));
    add_remarks(trial, results);
    add_variants(trial, results);
    if (tolerance_) add_tolerance(comparison, *tolerance_, results);
    if (wants_algorithms_) add_algorithms(comparison, results);
    print_summary(session_, *setup_, results);
    if (!session_.json.empty()) write_file(session_.json, results_as_json(*setup_, results));
  }

  /// A race that might have ended otherwise limits the answer, so -quiet must not hide it.
  static void add_remarks(const Trial& trial, Results& results) {
    const auto races = trial.live.value("timing_dependence", std::vector<std::string>{});
    if (!trial.live.empty()) results.json_texts.emplace_back("depends_on_timing", races.empty() ? "false" : "true");
    if (!races.empty()) std::erase(results.notes, results.warnings.emplace_back(timing_remark(races)));
    const double live = trial.live.value("makespan", trial.baseline);
    if (std::abs(change_of(live, trial.baseline)) < 0.01) return;
    results.warnings.push_back(
        fmt::format("the run itself took {}: a replay has no payloads, so it never applies "
                    "smpisim/resend-factor",
                    duration_text(live)));
  }

  void add_variants(const Trial& trial, Results& results) const {
    Json json = Json::array();
    TextRows rows{{"variant", "time", "change"}, {"baseline", duration_text(trial.baseline), ""}};
    if (repeats_ > 1) {
      const auto [fastest, slowest] = std::ranges::minmax(trials_, {}, &Trial::baseline);
      rows[0].push_back(fmt::format("over {} runs", repeats_));
      rows[1].push_back(duration_text(fastest.baseline) + " to " + duration_text(slowest.baseline));
    }
    for (std::size_t i = 0; i < variants_.size(); ++i) {
      std::vector<double> changes;
      for (const Trial& each : trials_) changes.push_back(change_of(each.makespans[i], each.baseline));
      const double change = change_of(trial.makespans[i], trial.baseline);
      json.push_back(
          {{"name", variants_[i].name}, {"makespan", trial.makespans[i]}, {"change", change}, {"changes", changes}});
      rows.push_back({variants_[i].name, duration_text(trial.makespans[i]), change_text(change)});
      const auto [least, most] = std::ranges::minmax(changes);
      if (repeats_ > 1) rows.back().push_back(change_text(least) + " to " + change_text(most));
    }
    results.json_texts.emplace_back("variants", json.dump(-1, ' ', false, Json::error_handler_t::replace));
    if (!variants_.empty()) results.text += '\n' + text_table(rows);
  }

  static void add_tolerance(const Comparison& comparison, double percent, Results& results) {
    const std::optional<double> latency = comparison.tolerated_latency(percent / 100);
    const Json json{{"slowdown", percent / 100}, {"added_latency", latency ? Json(*latency) : Json()}};
    results.json_texts.emplace_back("tolerance", json.dump());
    results.text += latency ? fmt::format("\n  {} more latency on each message between hosts slows the run by {:g}%\n",
                                          duration_text(*latency), percent)
                            : "\n  no latency slows the run, for it waits for no message between hosts\n";
  }

  static void add_algorithms(const Comparison& comparison, Results& results) {
    const double baseline = comparison.baseline().makespan;
    Json json = Json::object();
    TextRows rows{{"collective", "best", "time", "change", "worst", "change"}};
    for (const auto& [operation, entries] : comparison.rank_algorithms(algorithm_names())) {
      for (const auto& [algorithm, makespan] : entries)
        json[operation].push_back({{"name", algorithm}, {"makespan", makespan}});
      const auto& best = entries.front();
      rows.push_back({"smpi/" + operation, best.algorithm, duration_text(best.makespan),
                      change_text(change_of(best.makespan, baseline)), entries.back().algorithm,
                      change_text(change_of(entries.back().makespan, baseline))});
    }
    results.json_texts.emplace_back("algorithms", json.dump());
    results.text +=
        '\n' + (json.empty() ? "  the run calls no collective whose algorithm can be chosen\n" : text_table(rows));
  }

  SessionFlags session_;
  Words run_flags_;
  Words program_;
  std::string trace_;
  std::vector<std::string> variant_texts_;
  std::optional<double> tolerance_;
  bool wants_algorithms_ = false;
  int repeats_ = 1;
  int jobs_ = usable_cores();

  std::optional<Setup> setup_;
  std::vector<Variant> variants_;
  std::vector<Trial> trials_;
  std::string loaded_path_;
  std::optional<Trace> loaded_;
  std::optional<Comparison> comparison_;
};

}  // namespace

std::unique_ptr<Command> make_compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace smpisim::cli
