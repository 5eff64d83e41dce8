#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "simd/simd.h"

namespace octaray {

/// Calls `combine` on each member of `source` with the same one of `target`. A packet here is any struct made
/// of `Float` and `Word` members only.
template <class Packet>
void combine_members(const Packet& source, Packet& target, auto combine) {
  static_assert(sizeof(Packet) % sizeof(Word) == 0);
  const auto* from = reinterpret_cast<const std::byte*>(&source);
  auto* to = reinterpret_cast<std::byte*>(&target);
#pragma GCC unroll 32
  for (std::size_t offset = 0; offset < sizeof(Packet); offset += sizeof(Word)) {
    combine(*reinterpret_cast<const Word*>(from + offset), *reinterpret_cast<Word*>(to + offset));
  }
}

template <class Packet>
void copy_lanes(Mask chosen, const Packet& source, Packet& target) {
  combine_members(source, target, [chosen](Word from, Word& to) { to = select(chosen, from, to); });
}

template <class Packet>
void copy_lane(const Packet& source, int source_lane, Packet& target, int target_lane) {
  combine_members(source, target,
                  [=](const Word& from, Word& to) { set_lane(to, target_lane, lane(from, source_lane)); });
}

/// Copies the first `members` floats of a struct into the chosen lanes of its packet form.
template <template <class> class Record>
void broadcast(Mask chosen, const Record<float>& source, Record<Float>& target,
               std::size_t members = sizeof(Record<float>) / sizeof(float)) {
  for (std::size_t i = 0; i < members; ++i) {
    float value = 0;
    std::memcpy(&value, reinterpret_cast<const std::byte*>(&source) + i * sizeof value, sizeof value);
    Word& member = reinterpret_cast<Word*>(&target)[i];
    member = select(chosen, as_word(value), member);
  }
}

/// Puts one record in each lane, by transposing. It is several times as fast as a gather for each member.
template <template <class> class Record>
Record<Float> load_records(const std::array<const Record<float>*, lanes>& records) {
  constexpr std::size_t members = sizeof(Record<float>) / sizeof(float);
  static_assert(members % lanes == 0);
  std::array<native::Words, members> rows;
#pragma GCC unroll 16
  for (std::size_t row = 0; row < members; ++row) {
    rows[row] =
        as_word(Float::load(reinterpret_cast<const float*>(records[row % lanes]) + row / lanes * lanes))
            .batch;
  }
#pragma GCC unroll 4
  for (unsigned span = 1; span < lanes; span *= 2) {
#pragma GCC unroll 16
    for (std::size_t row = 0; row < members; ++row) {
      if ((row & span) == 0) native::exchange(rows[row], rows[row + span], span);
    }
  }
  return std::bit_cast<Record<Float>>(rows);
}

/// Moves the chosen lanes of a packet behind the `filled` lanes of `last`, and any more into `next`.
template <class Packet>
void append_lanes(const Packet& source, Mask chosen, int filled, Packet& last, Packet* next) {
  const Word order = lane_numbers() - static_cast<std::uint32_t>(filled);
  const native::Words sources = native::permute(native::set_lanes_first(chosen.flags), order.batch);
  const auto moved = [&](Word member) { return Word(native::permute(member.batch, sources)); };
  const Mask kept = first_lanes(filled);
  combine_members(source, last, [&](Word from, Word& to) { to = select(kept, to, moved(from)); });
  if (next != nullptr) combine_members(source, *next, [&](Word from, Word& to) { to = moved(from); });
}

/// The first `count` of a buffer that only grows, so that no wave has to clear it again.
template <class T>
std::span<T> room_for(std::size_t count, std::vector<T>& buffer) {
  if (buffer.size() < count) buffer.resize(count);
  return std::span(buffer).first(count);
}

/// A list of packets with no gaps: the way that rays are compacted so that lanes stay full.
template <class Packet>
class PacketQueue {
 public:
  void clear() { size_ = 0; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  /// In lanes.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<Packet> packets() { return {storage_.data(), (size_ + lanes - 1) / lanes}; }
  [[nodiscard]] Mask filled(std::size_t packet) const {
    return first_lanes(static_cast<int>(size_ - packet * lanes));
  }

  void append(const Packet& source, Mask chosen) {
    if (none(chosen)) return;
    const std::size_t last = size_ / lanes;
    if (last + 2 > storage_.size()) storage_.resize(2 * last + 2);
    const int filled = static_cast<int>(size_ % lanes);
    append_lanes(source, chosen, filled, storage_[last],
                 filled + count(chosen) > lanes ? &storage_[last + 1] : nullptr);
    size_ += static_cast<std::size_t>(count(chosen));
  }

 private:
  std::vector<Packet> storage_;
  std::size_t size_ = 0;
};

}  // namespace octaray
