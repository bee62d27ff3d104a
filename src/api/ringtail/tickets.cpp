#include "api/ringtail/tickets.hpp"

#include <set>
#include <tuple>

#include "common/error.hpp"
#include "common/per_process.hpp"
#include "common/wiped.hpp"
#include "os/os.hpp"

namespace lux::core::ringtail {
namespace {

// Its address differs in a child of fork().
struct Process {};

}  // namespace

SecretPages::SecretPages(size_t signers)
    : used_(offsetof(TicketSecrets, pair_keys) + signers * sizeof(Bytes32)) {
  void* pages = os::map_pages(sizeof(TicketSecrets));
  if (pages == nullptr) throw std::bad_alloc();
  // Not every system can, so Tickets also notices a fork by itself.
  os::conceal_pages(pages, sizeof(TicketSecrets));
  secrets_ = static_cast<TicketSecrets*>(pages);
  secrets_->alive = true;
}

SecretPages::~SecretPages() {
  wipe(secrets_, used_);
  os::unmap_pages(secrets_, sizeof(TicketSecrets));
}

Tickets& Tickets::of(LuxGPU& gpu) {
  return static_cast<Tickets&>(lazily(gpu.tickets(), [] { return std::make_unique<Tickets>(); }));
}

// A map that a fork may have left half changed is not touched again.
Tickets::~Tickets() {
  if (ForkSafeLock::Guard(lock_).was_abandoned()) std::ignore = tickets_.release();
}

template <class Body>
auto Tickets::locked(const Body& body) {
  const ForkSafeLock::Guard guard(lock_);
  if (guard.was_abandoned()) std::ignore = tickets_.release();
  const void* process = &per_process<Process>();
  if (process != process_ || !tickets_) tickets_ = std::make_unique<Map>();
  process_ = process;
  return body();
}

Tickets::Held Tickets::find(Names names, const char* argument, bool bound) const {
  Held held;
  std::set<const Ticket*> seen;
  for (size_t i = 0; i < names.size(); ++i) {
    const auto found = tickets_->find(names[i]);
    require(found != tickets_->end() && found->second->secrets->alive, argument, "[", i,
            "] is not an unused ticket of this context and process");
    const Ticket& ticket = *held.emplace_back(found->second);
    require(seen.insert(&ticket).second, argument, "[", i, "] repeats an earlier ticket");
    require((ticket.first_round != nullptr) == bound, argument, "[", i,
            bound ? "] has not been through lux_ringtail_bind" : "] is bound already");
  }
  return held;
}

Bytes32 Tickets::add(std::shared_ptr<Ticket> ticket) {
  Bytes32 name;
  os::fill_random(name.data(), name.size());
  locked([&] { tickets_->emplace(name, std::move(ticket)); });
  return name;
}

Tickets::Held Tickets::unbound(Names names, const char* argument) {
  return locked([&] { return find(names, argument, false); });
}

void Tickets::bind(Names names, const char* argument, const std::shared_ptr<const FirstRound>& first_round) {
  locked([&] {
    for (const auto& ticket : find(names, argument, false)) ticket->first_round = first_round;
  });
}

Tickets::Held Tickets::take(Names names, const char* argument) {
  return locked([&] {
    Held held = find(names, argument, true);
    for (const Bytes32& name : names) tickets_->erase(name);
    return held;
  });
}

void Tickets::discard(Names names) {
  locked([&] {
    for (const Bytes32& name : names) tickets_->erase(name);
  });
}

}  // namespace lux::core::ringtail
