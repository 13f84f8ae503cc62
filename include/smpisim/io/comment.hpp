// The comment that a user asks to have at the top of a trace.
#pragma once

#include <string>

#include "smpisim/base/text_file.hpp"
#include "smpisim/config/config.hpp"

namespace smpisim::detail {

/// tracing/comment, and then the text of tracing/comment-file. Throws InputError if that cannot be read.
inline std::string comment_of(const TracingConfig& options) {
  if (options.comment_file.empty()) return options.comment;
  const std::string text = read_text_file(options.comment_file);
  return options.comment + (options.comment.empty() ? "" : "\n") + std::string{plain_text(text, options.comment_file)};
}

}  // namespace smpisim::detail
