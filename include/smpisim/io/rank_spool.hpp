// Sorts records by rank, in bounded memory: they are appended in any order, and each rank then reads its own in turn.
// What outgrows the budget goes to one unnamed temporary file, so any number of ranks needs a single descriptor.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "smpisim/io/output_file.hpp"

namespace smpisim::detail {

class RankSpool {
  struct Extent {
    std::uint64_t offset;
    std::uint64_t bytes;
  };

  struct Stream {
    std::string tail;  ///< records not yet in the file, each after its length
    std::vector<Extent> extents;
  };

  static constexpr std::size_t page_streams = 256;
  static constexpr unsigned char long_record = 255;  // as a length, says that a 32-bit one follows

 public:
  static constexpr std::size_t default_budget = std::size_t{8} << 20;

  /// Holds `budget` bytes of records in memory, or 256 for each rank if that is more.
  explicit RankSpool(std::size_t budget = default_budget) : budget_{budget} {}
  RankSpool(const RankSpool&) = delete;
  RankSpool& operator=(const RankSpool&) = delete;
  ~RankSpool() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }

  /// One more than the highest rank that has a record.
  [[nodiscard]] std::size_t ranks() const { return ranks_; }
  [[nodiscard]] std::size_t ranks_with_records() const { return ranks_with_records_; }

  /// `record` must not be empty. Throws OutputError if the temporary file cannot take it.
  void append(std::size_t rank, std::string_view record) {
    std::string& tail = stream(rank).tail;
    if (tail.empty()) note_first(rank);
    if (record.size() < long_record) {
      tail.push_back(static_cast<char>(record.size()));
    } else {
      const auto size = static_cast<std::uint32_t>(record.size());
      tail.append(1, static_cast<char>(long_record)).append(reinterpret_cast<const char*>(&size), sizeof size);
    }
    tail.append(record);
    held_ += record.size() + 1;
    if (held_ > budget_ && held_ > 256 * ranks_with_records_) [[unlikely]] {
      spill();
    }
  }

  /// Call it after appending and before reading. Readers may then run on several threads.
  void finish() {
    if (descriptor_ >= 0) spill();
    std::string{}.swap(spare_);
  }

  class Reader {
   public:
    Reader(const RankSpool& spool, std::size_t rank) : spool_{&spool}, stream_{spool.find(rank)} {
      if (stream_ == nullptr) return;
      at_ = stream_->tail.data();
      end_ = at_ + stream_->tail.size();
    }

    /// The next record, valid until the next call; empty after the last.
    std::string_view next() {
      if (at_ == end_ && !refill(1)) return {};
      std::size_t size = static_cast<unsigned char>(*at_++);
      if (size == long_record) [[unlikely]] {
        std::uint32_t long_size = 0;
        std::memcpy(&long_size, take(sizeof long_size), sizeof long_size);
        size = long_size;
      }
      return {take(size), size};
    }

   private:
    const char* take(std::size_t bytes) {
      if (static_cast<std::size_t>(end_ - at_) < bytes) [[unlikely]] {
        refill(bytes);
      }
      at_ += bytes;
      return at_ - bytes;
    }

    /// A record never spans two extents, so one read completes it.
    [[gnu::noinline]] bool refill(std::size_t bytes) {
      if (stream_ == nullptr || extent_ == stream_->extents.size()) return false;
      const Extent& extent = stream_->extents[extent_];
      const auto kept = static_cast<std::size_t>(end_ - at_);
      const std::size_t wanted = std::max(bytes, spool_->read_bytes()) - kept;
      const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(wanted, extent.bytes - done_));
      if (kept > 0) std::memmove(buffer_.data(), at_, kept);
      buffer_.reserve(kept + count);
      buffer_.resize(kept + count);
      spool_->read(extent.offset + done_, buffer_.data() + kept, count);
      at_ = buffer_.data();
      end_ = at_ + buffer_.size();
      done_ += count;
      if (done_ == extent.bytes) {
        ++extent_;
        done_ = 0;
      }
      return true;
    }

    const char* at_ = nullptr;
    const char* end_ = nullptr;
    const RankSpool* spool_;
    const Stream* stream_;
    std::size_t extent_ = 0;
    std::uint64_t done_ = 0;
    std::vector<char> buffer_;
  };

 private:
  using Page = std::array<Stream, page_streams>;

  Stream& stream(std::size_t rank) {
    const std::size_t page = rank / page_streams;
    if (page >= pages_.size() || !pages_[page]) [[unlikely]] {
      if (page >= pages_.size()) pages_.resize(page + 1);
      pages_[page] = std::make_unique<Page>();
    }
    return (*pages_[page])[rank % page_streams];
  }

  [[nodiscard]] const Stream* find(std::size_t rank) const {
    const std::size_t page = rank / page_streams;
    return page < pages_.size() && pages_[page] ? &(*pages_[page])[rank % page_streams] : nullptr;
  }

  void note_first(std::size_t rank) {
    if (in_memory_.empty()) stream(rank).tail.swap(spare_);
    in_memory_.push_back(static_cast<std::uint32_t>(rank));
    ranks_ = std::max(ranks_, rank + 1);
    if (stream(rank).extents.empty()) ++ranks_with_records_;
  }

  [[nodiscard]] std::size_t read_bytes() const { return std::clamp<std::size_t>(budget_ / ranks_, 256, 1 << 16); }

  [[gnu::noinline]] void spill() {
    if (descriptor_ < 0) open_file();
    std::string batch;  // many ranks' short tails go out in one write
    for (const std::uint32_t rank : in_memory_) {
      Stream& each = stream(rank);
      each.extents.push_back({file_bytes_ + batch.size(), each.tail.size()});
      if (batch.empty() && each.tail.capacity() > batch.capacity()) {
        batch.swap(each.tail);
      } else {
        batch += each.tail;
      }
      std::string{}.swap(each.tail);
      if (batch.size() < OutputFile::buffer_bytes && rank != in_memory_.back()) continue;
      if (const int failure = write_fully(descriptor_, batch); failure != 0) throw OutputError{file_name_, failure};
      file_bytes_ += batch.size();
      batch.clear();
    }
    spare_.swap(batch);
    in_memory_.clear();
    held_ = 0;
  }

  void open_file() {
    const char* const folder = std::getenv("TMPDIR");  // NOLINT(concurrency-mt-unsafe): nothing here sets variables
    file_name_ = concat(folder != nullptr && *folder != '\0' ? folder : "/tmp", "/smpisim-XXXXXX");
    descriptor_ = ::mkostemp(file_name_.data(), O_CLOEXEC);
    if (descriptor_ < 0) throw OutputError{file_name_, errno};
    ::unlink(file_name_.c_str());
  }

  void read(std::uint64_t offset, char* into, std::size_t bytes) const {
    while (bytes > 0) {
      const ssize_t count = ::pread(descriptor_, into, bytes, static_cast<off_t>(offset));
      if (count < 0 && errno == EINTR) continue;
      if (count <= 0) throw_input_error("cannot read back the temporary file ", file_name_);
      offset += static_cast<std::uint64_t>(count);
      into += count;
      bytes -= static_cast<std::size_t>(count);
    }
  }

  std::size_t budget_;
  std::size_t held_ = 0;
  std::size_t ranks_ = 0;
  std::size_t ranks_with_records_ = 0;
  std::vector<std::unique_ptr<Page>> pages_;
  std::vector<std::uint32_t> in_memory_;  // the ranks whose tail is not empty
  std::string spare_;                     // the largest buffer so far, whose pages need not be faulted in again
  std::string file_name_;
  std::uint64_t file_bytes_ = 0;
  int descriptor_ = -1;
};

}  // namespace smpisim::detail
