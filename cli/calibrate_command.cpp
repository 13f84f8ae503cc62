// `smpisim calibrate`: builds and launches the measuring program, and fits a platform to what it prints.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <optional>

#include "cli/commands.hpp"
#include "cli/subprocess.hpp"
#include "runtime/session/outputs.hpp"
#include "smpisim/io/output_file.hpp"
#include "smpisim/study/calibration_report.hpp"
#include "smpisim/study/measurement_checks.hpp"
#include "smpisim/study/simulators.hpp"

namespace smpisim::cli {
namespace {

constexpr const char* measuring_program = "share/smpisim/calibrate/measure.c";

/// The user's command with `more` appended. It may open with NAME=VALUE, as in a shell.
Words command_line(const std::string& command, const Words& more) {
  Words words = split_words(command);
  if (words.empty()) throw InputError{"--mpicc and --mpirun each need a command"};
  if (words.front().find('=') < words.front().find('/')) words.insert(words.begin(), "env");
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

/// `-n` is the standard's flag, which mpirun, mpiexec, srun and their kin all take. A launcher that needs another
/// says itself where the program goes.
Words launch_line(const std::string& launcher, const std::string& program) {
  Words words = command_line(launcher, {});
  const auto place = std::ranges::find(words, "{}");
  if (place == words.end()) return command_line(launcher, {"-n", "2", program});
  *place = program;
  return words;
}

/// The child has shown its own error, unless it printed that where its results belong.
void run_step(const char* role, const Child& child) {
  const Ending ending = run_child(child);
  if (ending.is_good()) return;
  if (!child.output.empty()) {
    const std::string printed = detail::read_text_file(child.output);
    fmt::print(stderr, "{}", printed.substr(0, printed.find("smpisim-measurements")));
  }
  throw_input_error(role, ' ', ending.text(), ": ", fmt::to_string(fmt::join(child.words, " ")));
}

class CalibrateCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.group("Measuring");
    flags.add("--mpicc", "COMMAND", mpicc_, "The compiler of the real MPI; by default, mpicc");
    flags.add("--mpirun", "COMMAND", mpirun_,
              "Its launcher; '-n 2 PROGRAM' is appended, unless {} stands for the program; by default, mpirun");
    flags.add("--seconds", "N", seconds_, "For how long to measure, or 0 for three full rounds; by default, 20");
    flags.add("--save", "FILE", saved_, "Keep the measurements; without -o, only measure");
    flags.add("--source", wants_source_, "Print the measuring program, to build and launch it by hand");
    flags.group("Fitting");
    flags.add("-o,--output", "FILE.xml", output_, "The platform to write");
    flags.add("--fit", "FILE", given_, "Fit these measurements instead of making any");
    flags.add("--hosts", "N", hosts_, "The hosts of the platform, each for one rank; by default, 1024");
    flags.add("--report", "FILE.html", report_, "Measured against fitted, drawn; by default, FILE.fit.html");
  }

  int run() override {
    if (wants_source_) {
      print_output(detail::read_text_file(installed(measuring_program)));
      return status_done;
    }
    check_flags();
    std::optional<OutputFile> saved;
    if (!saved_.empty()) saved.emplace(saved_);
    // A path that cannot be written must be known now.
    for (const std::string& path : {output_, report_}) {
      if (!path.empty()) OutputFile{path}.write("");
    }
    std::string text = given_.empty() ? measure() : detail::read_text_file(given_);
    const std::string name = given_.empty() ? "the launcher's output" : given_;
    Measurements measurements = parse_measurements(text, name);
    if (saved) {
      saved->write(text);
      saved->commit();
    }
    try {
      check_measurements(measurements);
    } catch (const InputError& error) {
      throw InputError{(given_.empty() ? "" : given_ + ": ") + error.what()};
    }
    if (output_.empty()) return status_done;
    if (measurements.single(Experiment::simulator_flop).count == 0) {
      measurements = parse_measurements(text + measure_simulator(), name);
    }
    write_results(calibrate(measurements, make_simulation));
    return status_done;
  }

 private:
  void check_flags() {
    if (!given_.empty() && !saved_.empty()) throw InputError{"--fit measures nothing, so there is nothing to --save"};
    if (output_.empty() && saved_.empty()) {
      throw InputError{"name the platform to write, as in: smpisim calibrate -o machine.xml"};
    }
    if (!(seconds_ >= 0 && seconds_ <= 3600)) throw InputError{"--seconds must be from 0 to 3600"};
    if (hosts_ < 2 || hosts_ > 1 << 24) throw_input_error("--hosts must be from 2 to ", 1 << 24);
    if (report_.empty() && output_.ends_with(".xml")) report_ = output_.substr(0, output_.size() - 4) + ".fit.html";
    Outputs outputs;
    outputs.add("the platform", output_);
    outputs.add("the measurements", saved_);
    outputs.add("the report", report_);
    outputs.protect("the measurements", given_);
    for (const std::string& command : {mpicc_, mpirun_}) outputs.protect_command(split_words(command));
  }

  /// The program is built below the working directory, which other nodes are likelier to see than /tmp.
  [[nodiscard]] std::string measure() const {
    const ScratchFolder folder{access(".", W_OK) == 0 ? "." : std::filesystem::temp_directory_path()};
    const std::string program = folder.file("measure");
    const std::string printed = folder.file("measurements.txt");
    const std::string duration = fmt::format("-DSECONDS={}", seconds_);
    run_step("the compiler", {command_line(mpicc_, {"-O2", duration, installed(measuring_program), "-o", program})});
    fmt::print(stderr, "smpisim: measuring for {}\n", seconds_ > 0 ? fmt::format("{:g} s", seconds_) : "three rounds");
    run_step("the launcher", {launch_line(mpirun_, program), "/dev/null", printed});
    return detail::read_text_file(printed);
  }

  /// Further lines of measurements: the same program, simulated here on a network that takes no time.
  static std::string measure_simulator() {
    const ScratchFolder folder{std::filesystem::temp_directory_path()};
    const std::string program = folder.file("measure");
    const std::string printed = folder.file("measurements.txt");
    try {
      run_step("smpisim-cc", {{installed("bin/smpisim-cc"), "-O2", installed(measuring_program), "-o", program}});
      run_step("the simulation",
               {{own_executable(), "run", "-quiet", "-np=2", program, "simulator"}, "/dev/null", printed});
    } catch (const InputError& error) {
      fmt::print(stderr,
                 "smpisim: warning: {}\nsmpisim: warning: this machine is taken to be as fast as the one measured\n",
                 error.what());
      return "";
    }
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    return fmt::format("\nsimulator-host {}\n{}", host.data(), detail::read_text_file(printed));
  }

  void write_results(const Calibration& calibration) const {
    write_file(output_, calibration.platform.xml(hosts_));
    if (!report_.empty()) write_file(report_, calibration_page(calibration));
    fmt::print(stderr, "{}\n{} models {}.\n", calibration_text(calibration), output_, calibration.platform.origin);
    if (!report_.empty()) fmt::print(stderr, "{} draws the fit.\n", report_);
  }

  std::string mpicc_ = "mpicc";
  std::string mpirun_ = "mpirun";
  double seconds_ = 20;
  std::string saved_;
  bool wants_source_ = false;
  std::string output_;
  std::string given_;
  int hosts_ = 1024;
  std::string report_;
};

}  // namespace

std::unique_ptr<Command> make_calibrate_command() { return std::make_unique<CalibrateCommand>(); }

}  // namespace smpisim::cli
