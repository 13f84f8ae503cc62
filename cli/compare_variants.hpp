// The variants of `smpisim compare`, from their text on the command line.
#pragma once

#include <string>

#include "runtime/session/outputs.hpp"
#include "runtime/session/setup.hpp"
#include "smpisim/study/comparison.hpp"

namespace smpisim::cli {

/// Throws InputError unless `text` is of the form "bandwidth=2", or several of them between commas.
void check_scales(const std::string& text);

/// The baseline of `flags`, with the changes that `text` lists between commas. Throws InputError.
Variant make_variant(const std::string& text, SessionFlags flags, int ranks, const Outputs& outputs);

}  // namespace smpisim::cli
