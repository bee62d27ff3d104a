// A signer's first message and ticket.
#include "api/ringtail/nonces.hpp"
#include "api/ringtail/tickets.hpp"
#include "common/declassify.hpp"
#include "math/ring/modulus.hpp"
#include "os/os.hpp"

namespace lux::core::ringtail {
namespace {

constexpr size_t kMessagePolynomials = (1 + kNonces) * kRows;

// `buffer` is cut to the share. Its secret coefficients are checked where they are read.
const Share& checked_share(LuxBuffer& buffer) {
  const Share& share = view<Share>(bytes_of(checked_host_buffer(buffer, sizeof(Share), "share")));
  require(share.tag == Share::kTag && share.key.tag == PublicKey::kTag,
          "share does not have the tag of a key share of version 1");
  const uint32_t count = share.signer_count.value(), signer = share.signer.value(),
                 threshold = share.threshold.value();
  require(count <= LUX_RINGTAIL_MAX_SIGNERS && signer - 1 < count && threshold - 1 < count,
          "share names signer ", signer, " with a threshold of ", threshold, " of ", count);
  buffer = checked_host_buffer(buffer, LUX_RINGTAIL_SHARE_BYTES(count), "share");
  require(same_secret(checksum(share), trailer(share)[count]), "share is damaged: its checksum is wrong");
  require(same_secret(trailer(share)[signer - 1], {}), "share has a pair key for its own signer");
  return share;
}

std::span<const uint32_t> checked_signers(const Share& share, const uint32_t* signers, size_t threshold) {
  require(threshold == share.threshold.value(), "threshold ", threshold, " is not the share's, ",
          share.threshold.value());
  const std::span all(&not_null(signers, "signers"), threshold);
  for (size_t i = 0; i < threshold; ++i) {
    require(all[i] - 1 < share.signer_count.value(), "signers[", i, "] is ", all[i], ", and not from 1 to ",
            share.signer_count.value());
    require(i == 0 || all[i - 1] < all[i], "signers[", i, "] is not above the one before it");
  }
  require(std::ranges::binary_search(all, share.signer.value()), "signers lacks the share's signer, ",
          share.signer.value());
  return all;
}

// Multiplies the share by its Lagrange coefficient at 0.
void weigh_share(const Share& share, const Ticket& ticket) {
  const math::ring::Modulus q(kModulus);
  const uint32_t own = share.signer.value();
  uint64_t numerator = 1, denominator = 1;
  for (const uint32_t other : ticket.signers) {
    if (other == own) continue;
    numerator = q.mul(numerator, other);
    denominator = q.mul(denominator, q.sub(other, own));
  }
  const uint64_t weight = q.mul(numerator, q.power_var(denominator, kModulus - 2));
  auto& words = ticket.secrets->weighted_share;
  require(declassified(add_residues(share.s, words.data())), "share has a coefficient that is not below q");
  for (uint64_t& word : words) word = q.mul(word, weight);
}

std::shared_ptr<Ticket> make_ticket(const Share& share, std::span<const uint32_t> signers, uint64_t session) {
  auto ticket = std::make_shared<Ticket>(signers);
  ticket->position = std::ranges::find(signers, share.signer.value()) - signers.begin();
  ticket->key = share.key;
  ticket->signing = signing_digest(digest_of(share.key), session, signers);
  weigh_share(share, *ticket);
  for (size_t i = 0; i < signers.size(); ++i) ticket->secrets->pair_keys[i] = trailer(share)[signers[i] - 1];
  Bytes32& seed = ticket->secrets->seed;
  os::fill_random(seed.data(), seed.size());
  classify(seed.data(), seed.size());
  return ticket;
}

// A [r* | R] + [e* | E]
std::vector<uint64_t> commit(const Engine& engine, const Ticket& ticket) {
  const Nonces r(engine, ticket.secrets->seed, Nonces::kR), e(engine, ticket.secrets->seed, Nonces::kE);
  engine.forward(r.all());
  engine.forward(e.all());
  engine.multiply(1 + kNonces, r.all(), matrix_values(engine, {&ticket.key.seed, 1}).buffer(),
                  Engine::Into::kAdd, e.all());
  engine.inverse(e.all());
  return publish(engine, e.all());
}

void write_message(const Engine& engine, Ticket& ticket, FirstMessage& message) {
  const uint32_t own = ticket.signers[ticket.position];
  write_residues(message.d, commit(engine, ticket).data());
  message.tag = FirstMessage::kTag;
  message.signer = Number::of(own);
  message.signing = ticket.signing;
  ticket.own_message = digest_of(message);
  for (size_t i = 0; i < ticket.signers.size(); ++i) {
    trailer(message)[i] = i == ticket.position
                              ? Bytes32{}
                              : declassified(derive(ticket.secrets->pair_keys[i], Purpose::kMac, own,
                                                    ticket.signers[i], ticket.own_message));
  }
}

}  // namespace
}  // namespace lux::core::ringtail

using namespace lux;
using namespace lux::core;
using namespace lux::core::ringtail;

LuxError lux_ringtail_round_one(LuxGPU* gpu, LuxBuffer share, const uint32_t* signers, size_t threshold,
                                uint64_t session, LuxBuffer ticket, LuxBuffer first_message) {
  const auto run = [&] {
    Tickets& tickets = Tickets::of(not_null(gpu, "gpu"));
    const Share& own = checked_share(share);
    const std::span all = checked_signers(own, signers, threshold);
    ticket = checked_host_buffer(ticket, LUX_RINGTAIL_TICKET_BYTES, "ticket");
    first_message =
        checked_host_buffer(first_message, LUX_RINGTAIL_FIRST_MESSAGE_BYTES(threshold), "first_message");
    require(!overlap(ticket, share) && !overlap(first_message, share) && !overlap(ticket, first_message),
            "share, ticket and first_message overlap");
    std::shared_ptr<Ticket> made = make_ticket(own, all, session);

    const Engine engine(gpu, {.transformed = 3 * kMessagePolynomials,
                              .moved = kMessagePolynomials,
                              .uniform = kRows * kColumns,
                              .narrow = Nonces::layers(Nonces::kR) + Nonces::layers(Nonces::kE),
                              .steps = 20});
    write_message(engine, *made, view<FirstMessage>(bytes_of(first_message)));
    engine.queue->sync();
    view<Bytes32>(bytes_of(ticket)) = tickets.add(std::move(made));
  };
  return guard(__func__, [&] { secretly(run); });
}
