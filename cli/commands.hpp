// The list of subcommands. Each is a file of its own, with a line in each of the two lists here.
#pragma once

#include <array>
#include <memory>
#include <string>

#include "runtime/session/command.hpp"

namespace smpisim::cli {

struct SessionFlags;

std::unique_ptr<Command> make_replay_command();
std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_compare_command();
std::unique_ptr<Command> make_sweep_command();
std::unique_ptr<Command> make_calibrate_command();
std::unique_ptr<Command> make_platform_command();
std::unique_ptr<Command> make_explain_command();
std::unique_ptr<Command> make_options_command();

/// What `smpisim replay` does once its flags are read.
int replay_trace_file(const SessionFlags& flags, const std::string& path);

/// The path of the program that `smpisim run` would start. Throws InputError if it would refuse it.
std::string checked_program(const std::string& name);

inline constexpr auto commands = std::to_array<CommandEntry>({
    {"run", "[flags] PROGRAM [ARGUMENT...]", "Simulate a program built with smpisim-cc or smpisim-c++",
     "smpisim run -np 512 ./app", make_run_command},
    {"replay", "[flags] TRACE", "Replay a time-independent trace, or an index of them",
     "smpisim replay -platform cluster.xml --json result.json trace.txt", make_replay_command},
    {"compare", "[flags] PROGRAM [ARGUMENT...]", "Ask what-ifs of one run: another network, placement or algorithm",
     "smpisim compare -np 27 --scale bandwidth=2 --scale latency=0.5 ./app", make_compare_command},
    {"sweep", "[flags] PROGRAM [ARGUMENT...]", "Run a grid of rank counts, platforms, options and arguments",
     "smpisim sweep -np 1..1024 -platform cluster.xml -o scaling ./app", make_sweep_command},
    {"calibrate", "[flags] -o FILE.xml", "Measure a real MPI, and write a platform that predicts it",
     "smpisim calibrate --mpicc mpicc --mpirun 'mpirun --map-by node' -o machine.xml", make_calibrate_command},
    {"platform", "[flags] FILE", "Check a platform file and sum it up, or print a route",
     "smpisim platform cluster.xml --from node-0 --to node-9", make_platform_command},
    {"explain", "[flags] --size BYTES", "Give the time of one message, item by item",
     "smpisim explain -platform cluster.xml --from node-0 --to node-9 --size 64kB", make_explain_command},
    {"options", "[flags] [WORD]", "List the options of --cfg, with their defaults", "smpisim options thresh",
     make_options_command},
});

}  // namespace smpisim::cli
