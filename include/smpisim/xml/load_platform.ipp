// The definitions of load_platform.hpp.
#pragma once

#include <utility>

#include "smpisim/xml/load_platform.hpp"
#include "smpisim/xml/platform_reader.hpp"

namespace smpisim {

Platform parse_platform(std::string_view text, const std::string& name, FileReader read_file) {
  const detail::XmlFile file{text, name};
  return detail::PlatformReader{file, std::move(read_file)}.read();
}

Platform load_platform(const std::string& path) {
  if (path.ends_with(".so")) {
    throw_input_error(path, ": compiled SimGrid platforms are not read; describe it in XML, or with PlatformBuilder");
  }
  return parse_platform(detail::read_text_file(path), path);
}

}  // namespace smpisim
