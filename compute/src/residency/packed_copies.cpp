#include "residency/packed_copies.hpp"

#include <fmt/format.h>

#include "residency/contents.hpp"

namespace tandem::detail {
namespace {

// A smaller buffer crosses the link in the time that it takes to launch the kernels.
constexpr Bytes least_packed_bytes = 256 * kib;
// Packed copies come in a few sizes, so that the pool can reuse their blocks.
constexpr Bytes size_classes = 16;
constexpr Bytes largest_class_worth_packing = 12;

Bytes class_step(Bytes bytes) { return round_up(bytes / size_classes, 512); }

// Dropping zeros costs nothing. A source counts as cheap too, until its buffer has had to come back.
bool has_contents_to_pack(const Entry& entry) {
  const Copies& copies = entry.copies;
  if (!copies.is_on_device() || !entry.transfer.is_idle() || copies.are_zeros() || copies.is_packed())
    return false;
  return !copies.source() || (entry.evictions() != 0 && entry.priority() != Priority::low);
}

}  // namespace

PackedCopies::PackedCopies(Residency& residency, Packing packing)
    : residency_(residency),
      is_on_(packing == Packing::on ||
             (packing == Packing::automatic && residency.driver().info().kind != DeviceKind::cpu)),
      packer_(residency.driver()) {}

bool PackedCopies::is_eligible(const Entry& entry) const {
  return is_on_ && !entry.shape.image && entry.packing.original == nullptr &&
         entry.bytes() >= least_packed_bytes && entry.bytes() <= Packer::most_bytes;
}

void PackedCopies::add(Entry& entry) {
  entry.packing.is_promising = is_eligible(entry);
  if (entry.packing.is_promising) residency_.planner().set_packable(entry.slot(), true);
}

void PackedCopies::record_outcome(Entry& entry, bool is_worth_packing) {
  PackingState& state = entry.packing;
  state.is_promising = is_worth_packing;
  is_worth_packing ? state.backoff.gained() : state.backoff.gained_nothing(entry.evictions());
  residency_.planner().set_packable(entry.slot(), is_worth_packing);
}

bool PackedCopies::shrinks(Entry& entry) {
  PackingState& state = entry.packing;
  if (state.planned_revision != entry.copies.revision()) {
    if (!state.backoff.is_due(entry.evictions())) return false;
    residency_.timeline().wait(entry.last_use());
    const Bytes step = class_step(entry.bytes());
    state.plan = packer_.measure(entry.memory(), entry.bytes()).value_or(PackingPlan{.bytes = entry.bytes()});
    state.plan.bytes = round_up(state.plan.bytes, step);
    state.planned_revision = entry.copies.revision();
    record_outcome(entry, state.plan.bytes <= largest_class_worth_packing * step);
  }
  if (state.is_promising) largest_packable_ = std::max(largest_packable_, entry.bytes());
  return state.is_promising;
}

bool PackedCopies::proves_unpackable(Entry& entry) {
  return entry.packing.is_promising && settling_frames_ == 0 && has_contents_to_pack(entry) &&
         !shrinks(entry);
}

void PackedCopies::try_to_pack(Entry& entry) {
  // Verifying the entry may just have shown its old copy to be stale. If that is held, this eviction is the
  // answer to a refusal that the copy's own transfer has met.
  if (entry.packing.copy && entry.packing.copy->is_held()) return;
  if (!is_eligible(entry) || settling_frames_ != 0 || !has_contents_to_pack(entry) || !shrinks(entry)) return;
  drop(entry);
  PackingState& state = entry.packing;
  if (residency_.ledger().spare() + residency_.mover().write_back_bytes() < state.plan.bytes) return;
  residency_.finish_write_backs_for(state.plan.bytes);

  state.copy = std::make_unique<Entry>(entry.id, entry.name, Shape{state.plan.bytes}, nullptr);
  Entry& copy = *state.copy;
  copy.packing.original = &entry;
  residency_.add(copy);
  saved_ += entry.bytes() - copy.bytes();
  // Unless it is recorded as valid below, the copy goes when the caller's hold on the entry ends.
  const Hold hold(residency_, copy);
  if (!residency_.try_give_block(copy)) return;
  residency_.timeline().wait(std::max(entry.last_use(), copy.last_use()));
  if (!packer_.pack(pair_of(entry))) return;
  copy.copies.written_on_device(0);
  entry.copies.packed();
  residency_.planner().set_packed_copy(entry.slot(), copy.slot());
}

PackedPair PackedCopies::pair_of(const Entry& entry) {
  return {entry.memory(), entry.bytes(), entry.packing.copy->memory(), entry.packing.plan};
}

bool PackedCopies::bring_to_device(Entry& copy, const std::string& cause) {
  residency_.finish_transfer(copy);
  bool is_zeros = false;
  if (!copy.has_block()) {
    residency_.make_way(copy, cause);
    if (residency_.ledger().spare() < copy.bytes()) return false;
    is_zeros = residency_.give_block(copy);
  }
  for (; !copy.copies.is_on_device(); residency_.finish_transfer(copy))
    residency_.mover().begin_restore(copy, is_zeros, cause);
  return true;
}

void PackedCopies::unpack(Entry& entry, const std::string& cause) {
  const Journal::Span span(residency_.driver().journal(), Activity::restore,
                           fmt::format("unpacked '{}' {}", entry.name, cause), entry.bytes());
  Entry& copy = *entry.packing.copy;
  const Hold hold(residency_, copy);
  if (bring_to_device(copy, cause)) {
    const Use use{&entry};
    const auto submit = [&](const auto& call) {
      entry.note_use(residency_.retry().submit({"unpack", entry.name, {&use, 1}}, call));
      copy.note_use(entry.last_use());
    };
    submit([&](const Enqueue& order) { return packer_.enqueue_unpack_tiles(order, pair_of(entry)); });
    submit([&](const Enqueue& order) { return Packer::enqueue_unpack_tail(order, pair_of(entry)); });
    if (settling_frames_ != 0) entry.copies.packed_copy_dropped();
  } else {
    // The budget has no room for the packed copy beside what the launch needs. Unpacking on the host is slow,
    // so the buffer does without packing for a while.
    entry.packing.planned_revision.reset();
    record_outcome(entry, false);
    if (entry.copies.host() || entry.copies.disk()) return entry.copies.packed_copy_dropped();
    const HostBlock staged = residency_.backing().stage(entry.bytes(), entry.name);
    read(entry, {0, entry.bytes()}, staged.bytes().data());
    residency_.mover().upload(entry, Part::whole(entry.shape), staged.bytes().data());
    entry.copies.packed_copy_dropped();
  }
  entry.copies.restored();
  residency_.mover().count_restore(entry);
}

void PackedCopies::read(Entry& entry, ByteRange range, std::byte* to) {
  Entry& copy = *entry.packing.copy;
  if (copy.transfer.is_write_back()) residency_.finish_write_backs();
  const Hold hold(residency_, copy);
  residency_.finish_transfer(copy);
  const auto read_packed = [&](Bytes offset, std::span<std::byte> bytes) {
    read_contents(residency_, copy, {.range = {offset, bytes.size()}}, bytes.data());
  };
  Packer::unpack_on_host(read_packed, entry.packing.plan, entry.bytes(), range, to);
}

void PackedCopies::drop(Entry& entry) noexcept {
  const std::unique_ptr<Entry> copy = std::move(entry.packing.copy);
  if (!copy) return;
  saved_ -= entry.bytes() - copy->bytes();
  residency_.planner().set_packed_copy(entry.slot(), std::nullopt);
  try {
    residency_.remove(*copy);
  } catch (const Error& error) {
    // Only a lost device throws here, and it throws again at its next use.
    residency_.driver().log().debug(error.what());
  }
}

Bytes PackedCopies::elbow_room() const {
  return largest_packable_ == 0 ? 0 : std::min(largest_packable_, residency_.ledger().leeway() / 2);
}

// Once the frames fit, packed copies and the room for making them would be the only reasons left to evict. So
// packing pauses while the buffers come back. It does so again now and then, as a loop may take many frames
// to come round.
void PackedCopies::end_frame() {
  constexpr unsigned frames_between_pauses = 256;
  constexpr unsigned frames_of_a_pause = 2;
  if (settling_frames_ != 0) --settling_frames_;
  if (largest_packable_ == 0 && saved_ == 0) return;
  const Ledger& ledger = residency_.ledger();
  fitting_frames_ = ledger.snapshot().needed <= ledger.budget() ? fitting_frames_ + 1 : 0;
  if (fitting_frames_ % frames_between_pauses != 1) return;
  settling_frames_ = frames_of_a_pause;
  largest_packable_ = 0;
  for (Entry* entry : residency_.entries()) {
    if (entry == nullptr || !entry->copies.is_packed() || !entry->copies.is_on_device()) continue;
    const Hold hold(residency_, *entry);
    entry->copies.packed_copy_dropped();
  }
}

}  // namespace tandem::detail
