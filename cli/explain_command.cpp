// `smpisim explain`: one message's time, item by item.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "cli/commands.hpp"
#include "runtime/session/session.hpp"
#include "smpisim/analysis/message_cost.hpp"
#include "smpisim/io/output_file.hpp"
#include "smpisim/xml/hostfile.hpp"

namespace smpisim::cli {
namespace {

std::size_t parse_bytes(const std::string& text) {
  constexpr double most = 1e15;
  const double bytes = parse_size(text);
  if (!(bytes >= 0 && bytes <= most) || std::abs(bytes - std::round(bytes)) > 1e-3) {
    throw_input_error("'", text, "' is not a whole number of bytes from 0 to 1 PB");
  }
  return static_cast<std::size_t>(std::llround(bytes));
}

class ExplainCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.group("The message");
    flags
        .add("--size", "BYTES", "Its payload, such as 8 or 64KiB",
             [this](const std::string& text) { bytes_ = parse_bytes(text); })
        .required = true;
    flags.add("--from", "HOST", from_, "Where it is sent; by default, the host of rank 0");
    flags.add("--to", "HOST", to_, "Where it is received; by default, the host of rank 1");
    flags.add("--json", "FILE", flags_.json, "Write the items as JSON");
    flags_.declare_model(flags);
  }

  int run() override {
    const Setup setup = make_setup(flags_, {}, 2);
    Outputs outputs;
    outputs.add("the JSON", flags_.json);
    outputs.protect_setup(flags_, setup.config);
    std::optional<OutputFile> json;
    if (!flags_.json.empty()) json.emplace(flags_.json);
    const HostId from = from_.empty() ? setup.host_of(0) : known_host(from_, setup.platform);
    const HostId to = to_.empty() ? setup.host_of(1) : known_host(to_, setup.platform);
    const MessageCost cost = cost_of_message(setup.platform, setup.config, from, to, bytes_);
    Results results;
    results.notes = setup.notes;
    results.warnings = setup.warnings;
    print_remarks(results, true);
    print_output(fmt::format("{} from {} to {}: {:.9g} s\n\n{}", count_text(bytes_, "byte"),
                             setup.platform.host(from).name(), setup.platform.host(to).name(), cost.seconds,
                             message_cost_text(cost)));
    if (!json) return status_done;
    results.report.makespan = std::max(cost.seconds, cost.sender_seconds);
    results.report.finish_times = {cost.sender_seconds, cost.seconds};
    results.report.messages = 1;
    Results::Numbers& items = results.json_objects.emplace_back("items", Results::Numbers{}).second;
    for (const MessageCost::Item& item : cost.items) items.emplace_back(item.name, item.seconds);
    json->write(results_as_json(setup, results));
    json->commit();
    return status_done;
  }

 private:
  SessionFlags flags_;
  std::size_t bytes_ = 0;
  std::string from_;
  std::string to_;
};

}  // namespace

std::unique_ptr<Command> make_explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace smpisim::cli
