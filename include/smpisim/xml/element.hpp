// A parsed XML file, and typed access to its elements in which every failure names the file and line.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <new>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "smpisim/base/error.hpp"
#include "smpisim/base/text.hpp"
#include "smpisim/base/text_file.hpp"
#include "smpisim/platform/names.hpp"

namespace smpisim::detail {

/// An InputError that already has its file and line.
struct LocatedError : InputError {
  using InputError::InputError;
};

class XmlFile {
 public:
  /// `text` must outlive this. The DOCTYPE is skipped, and no entity is fetched or expanded.
  XmlFile(std::string_view text, std::string name)
      : name_{std::move(name)}, text_{plain_text(text, name_)}, buffer_{text_} {
    if (trim(buffer_).empty()) fail(0, "the file is empty");
    const pugi::xml_parse_result result =
        document_.load_buffer_inplace(buffer_.data(), buffer_.size(), pugi::parse_default, pugi::encoding_utf8);
    if (result.status == pugi::status_out_of_memory) throw std::bad_alloc{};
    if (!result) fail(static_cast<std::size_t>(result.offset), concat("malformed XML: ", result.description()));
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }

  /// Parsing is in place, so each name and value points into the text.
  [[nodiscard]] std::size_t offset_of(const char* text) const {
    return static_cast<std::size_t>(text - buffer_.data());
  }

  /// Counts on from the last answer, since questions come in the order of the file.
  [[nodiscard]] std::size_t line_at(std::size_t offset) const {
    if (offset < line_.start) line_ = {};
    for (std::string_view rest = text_.substr(line_.end); line_.end <= offset && !rest.empty();) {
      take_line(rest);
      line_ = {.number = line_.number + 1, .start = line_.end, .end = text_.size() - rest.size()};
    }
    return std::max<std::size_t>(line_.number, 1);
  }

  [[nodiscard]] std::string where(std::size_t offset) const { return concat(name_, ':', line_at(offset)); }

  [[noreturn]] void fail(std::size_t offset, const std::string& message) const {
    throw LocatedError{where(offset) + ": " + message};
  }

 private:
  struct Line {
    std::size_t number = 0;
    std::size_t start = 0;
    std::size_t end = 0;
  };

  std::string name_;
  std::string_view text_;
  std::string buffer_;  ///< a copy, which the parser overwrites
  mutable Line line_{};
  pugi::xml_document document_;
};

using Names = std::initializer_list<std::string_view>;

/// Values are trimmed, and an optional attribute that is empty counts as absent.
class Element {
 public:
  Element(const XmlFile& file, pugi::xml_node node) : file_{&file}, node_{node} {}

  [[nodiscard]] std::string_view tag() const { return node_.name(); }
  [[nodiscard]] std::size_t offset() const { return file_->offset_of(node_.name()); }
  [[nodiscard]] std::string where() const { return file_->where(offset()); }

  /// Refuses any other attribute, and one that is given twice.
  void allow(Names names) const {
    for (const pugi::xml_attribute attribute : node_.attributes()) {
      const std::string_view name = attribute.name();
      const auto refuse = [&](const std::string& why) { file_->fail(file_->offset_of(attribute.name()), why); };
      if (std::find(names.begin(), names.end(), name) == names.end()) {
        refuse(title() + " has no attribute " + in_quotes(name) + hint(name, names));
      }
      if (node_.attribute(attribute.name()) != attribute) refuse(title() + " gives " + in_quotes(name) + " twice");
    }
  }

  /// For an element that has no children.
  void allow_only(Names names) const {
    allow(names);
    for_each_child({}, [](const Element&) {});
  }

  [[nodiscard]] std::string_view optional(const char* name) const { return trim(node_.attribute(name).value()); }
  [[nodiscard]] bool has(const char* name) const { return !optional(name).empty(); }

  [[nodiscard]] std::string_view present(const char* name) const {
    if (!node_.attribute(name)) fail(title() + " needs the attribute " + in_quotes(name));
    return optional(name);
  }

  [[nodiscard]] std::string required(const char* name) const {
    if (present(name).empty()) fail_at(name, "it cannot be empty");
    return std::string{optional(name)};
  }

  /// `parse(text)` of a required attribute.
  template <class Parse>
  auto read(const char* name, const Parse& parse) const {
    const std::string text = required(name);
    try {
      return parse(text);
    } catch (const InputError& error) {
      fail_at(name, error.what());
    }
  }

  /// The position of the attribute's value among `words`, in any letter case; 0 if it is absent.
  [[nodiscard]] std::size_t keyword(const char* name, Names words) const {
    const std::string_view value = optional(name);
    if (value.empty()) return 0;
    const auto* const found = std::find_if(words.begin(), words.end(),
                                           [&](std::string_view word) { return equal_ignoring_case(word, value); });
    if (found == words.end()) fail_at(name, in_quotes(value) + " is not a valid value" + hint(value, words));
    return static_cast<std::size_t>(found - words.begin());
  }

  /// Refuses text and other elements. An InputError from `visit` gets the line of the child.
  template <class Visit>
  void for_each_child(Names tags, const Visit& visit) const {
    for (const pugi::xml_node node : node_.children()) {
      if (node.type() != pugi::node_element) {
        refuse_text(node);
        continue;
      }
      const Element child{*file_, node};
      if (std::find(tags.begin(), tags.end(), child.tag()) == tags.end()) refuse_child(child, tags);
      child.guard([&] { visit(child); });
    }
  }

  /// Gives this element's line to an InputError that has none.
  template <class Action>
  void guard(const Action& action) const {
    try {
      action();
    } catch (const LocatedError&) {
      throw;
    } catch (const InputError& error) {
      fail_because(error);
    }
  }

  /// All the text inside, laid out on the same lines as in the file, from the line of the element on.
  [[nodiscard]] std::string text() const {
    std::string all;
    std::size_t line = file_->line_at(offset());
    for (const pugi::xml_node node : node_.children()) {
      if (node.type() == pugi::node_element) refuse_child({*file_, node}, {});
      const std::string_view part = node.value();
      for (; !part.empty() && line < file_->line_at(file_->offset_of(part.data())); ++line) all += '\n';
      all += part;
      line += static_cast<std::size_t>(std::count(part.begin(), part.end(), '\n'));
    }
    return all;
  }

  [[noreturn]] void fail(const std::string& message) const { file_->fail(offset(), message); }

  /// The attribute must be there.
  [[noreturn]] void fail_at(const char* name, const std::string& message) const {
    file_->fail(file_->offset_of(node_.attribute(name).name()),
                concat(in_quotes(name), " of ", title(), ": ", message));
  }

 private:
  [[nodiscard]] std::string title() const { return concat('<', tag(), '>'); }

  [[noreturn]] void fail_because(const InputError& error) const {
    fail(concat('<', tag(), has("id") ? " id=" + in_quotes(optional("id")) : "", ">: ", error.what()));
  }

  /// The likely meaning of a mistake, then all valid choices.
  static std::string hint(std::string_view typed, Names names) {
    if (names.size() == 0) return {};
    // SimGrid spells these in two ways, depending on the element.
    constexpr std::array<std::array<std::string_view, 2>, 4> twins{
        {{"lat", "latency"}, {"bw", "bandwidth"}, {"power", "speed"}, {"name", "id"}}};
    for (const auto& [one, other] : twins) {
      if (typed != one && typed != other) continue;
      const std::string_view twin = typed == one ? other : one;
      if (std::find(names.begin(), names.end(), twin) != names.end()) typed = twin;
    }
    std::string valid;
    for (const std::string_view name : names) valid.append(valid.empty() ? "" : ", ").append(name);
    return concat(suggestion(typed, names), " (valid: ", valid, ')');
  }

  void refuse_text(pugi::xml_node node) const {
    const std::string_view text = trim(node.value());
    if (text.empty()) return;
    file_->fail(file_->offset_of(text.data()), "stray text " + in_quotes(text) + " inside " + title());
  }

  [[noreturn]] void refuse_child(const Element& child, Names tags) const {
    const std::string_view name = child.tag();
    if (name == "include" || name == "storage" || name == "storage_type" || name == "mount") {
      child.fail(child.title() + " is no longer part of SimGrid's platform format");
    }
    if (name == "actor" || name == "process") {
      child.fail(child.title() + " belongs in a deployment file; MPI ranks are placed by a hostfile");
    }
    child.fail(title() + " cannot hold an element " + in_quotes(name) + hint(name, tags));
  }

  const XmlFile* file_;
  pugi::xml_node node_;
};

}  // namespace smpisim::detail
