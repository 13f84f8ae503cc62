// The host extension that says what sending and receiving cost a rank on that host.
#pragma once

#include <cstddef>
#include <map>
#include <string_view>

#include "smpisim/base/error.hpp"
#include "smpisim/base/segment_table.hpp"
#include "smpisim/config/protocol_config.hpp"
#include "smpisim/platform/host.hpp"

namespace smpisim {

namespace detail {

/// The tables of one platform: the global ones, and each that a property spells out, parsed once for all its hosts.
class OverheadTables {
 public:
  ProtocolConfig global;

  [[gnu::noinline]] const SegmentTable& choose(const Host& host, std::string_view key, const SegmentTable& otherwise) {
    const std::optional<std::string_view> text = host.property(key);
    if (!text) return otherwise;
    try {
      return parsed_.try_emplace(*text, *text).first->second;
    } catch (const InputError& error) {
      throw_input_error("property '", key, "' of host ", host.name(), ": ", error.what());
    }
  }

 private:
  std::map<std::string_view, SegmentTable> parsed_;
};

}  // namespace detail

/// All in seconds, for a payload of `bytes`. A host's property wins over the global setting of the same name.
class Overheads {
 public:
  explicit Overheads(const Host& host) : Overheads{host, host.shared_extension<detail::OverheadTables>()} {}

  [[nodiscard]] double send(std::size_t bytes) const { return send_->cost(bytes); }
  [[nodiscard]] double isend(std::size_t bytes) const { return isend_->cost(bytes); }
  [[nodiscard]] double receive(std::size_t bytes) const { return receive_->cost(bytes); }

  [[nodiscard]] bool are_free() const { return send_->empty() && isend_->empty() && receive_->empty(); }

 private:
  Overheads(const Host& host, detail::OverheadTables& tables)
      : send_{&tables.choose(host, "smpi/os", tables.global.send_overhead)},
        isend_{&tables.choose(host, "smpi/ois", tables.global.isend_overhead)},
        receive_{&tables.choose(host, "smpi/or", tables.global.receive_overhead)} {}

  const SegmentTable* send_;
  const SegmentTable* isend_;
  const SegmentTable* receive_;
};

}  // namespace smpisim
