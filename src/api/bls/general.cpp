// The calls of lux/gpu/pairing/bls.h that give verdicts.
#include "api/bls/aggregate.hpp"
#include "api/bls/table.hpp"
#include "api/operands.hpp"

using namespace lux;
using namespace lux::core;
using namespace lux::core::bls;

namespace {

// Runs body(queue, checked verdicts), and clears the verdicts if it fails.
template <class Body>
LuxError judge(const char* function, LuxGPU* gpu, LuxStream* stream, const LuxBuffer& verdicts, size_t count,
               const Body& body) {
  return guard_verdicts(function, gpu, stream, verdicts, count, [&] {
    const std::shared_ptr<Queue>& queue = queue_of(gpu, stream);
    body(queue, checked_buffer(*queue, verdicts, byte_size(count, 1, "count"), "verdicts"));
  });
}

struct CheckedMessages {
  CheckedMessages(const Queue& queue, const LuxStrings& messages, size_t count)
      : runs(checked_runs(queue, messages.runs, count, "messages.runs")),
        data(checked_buffer(queue, messages.data, runs.end(), "messages.data")) {}

  Runs runs;
  LuxBuffer data;
};

LuxPoints checked_sums(const Queue& queue, LuxGroup group, LuxPoints out, size_t count,
                       const LuxBuffer& verdicts, const LuxBuffer& input, const char* input_name) {
  out = checked_points(queue, group, out, count, "out");
  require(!overlap(out.data, input), "out overlaps ", input_name);
  require(!overlap(verdicts, input) && !overlap(verdicts, out.data), "verdicts overlaps out or ", input_name);
  return out;
}

bool is_basic(Tag tag) { return !std::ranges::search(tag, std::string_view("_NUL_")).empty(); }

LuxError verify_given(const char* function, LuxGPU* gpu, const void* tag, size_t tag_size, LuxPoints keys,
                      const LuxStrings& messages, const LuxRuns& terms, LuxPoints signatures, size_t count,
                      uint32_t flags, const LuxBuffer& verdicts, LuxStream* stream) {
  return judge(function, gpu, stream, verdicts, count, [&](const auto& queue, const LuxBuffer& out) {
    require((flags & ~LUX_BLS_POSSESSION_CHECKED) == 0, "flags ", flags, " has unknown bits");
    if (count == 0) return;
    const Tag domain = checked_tag(tag, tag_size);
    signatures = checked_points(*queue, kSignatureGroup, signatures, count, "signatures");
    Runs runs = checked_short_runs(*queue, terms, count, "terms");
    keys = checked_points(*queue, kKeyGroup, keys, runs.end(), "keys");
    const CheckedMessages texts(*queue, messages, runs.end());

    const Steps steps = steps_on(route(
        gpu, stream, LUX_OP_BLS,
        {keys.data, texts.data, messages.runs.offsets, terms.offsets, signatures.data, out},
        [&](const Route& where) { return verify_seconds(where, keys, texts.runs, signatures, count); }));
    const Claims claims{domain,           std::move(runs),
                        given_keys(keys), messages_of(steps, texts.data, texts.runs),
                        signatures,       flags != 0 && !is_basic(domain)};
    steps.copy(out, host_array(verify(steps, claims)));
  });
}

}  // namespace

LuxError lux_bls_verify_each(LuxGPU* gpu, const void* tag, size_t tag_size, LuxPoints keys,
                             LuxStrings messages, LuxPoints signatures, size_t count, LuxBuffer verdicts,
                             LuxStream* stream) {
  return verify_given(__func__, gpu, tag, tag_size, keys, messages, {{}, 1}, signatures, count, 0, verdicts,
                      stream);
}

LuxError lux_bls_aggregate_verify(LuxGPU* gpu, const void* tag, size_t tag_size, LuxPoints keys,
                                  LuxStrings messages, LuxRuns terms, LuxPoints signatures, size_t count,
                                  uint32_t flags, LuxBuffer verdicts, LuxStream* stream) {
  return verify_given(__func__, gpu, tag, tag_size, keys, messages, terms, signatures, count, flags, verdicts,
                      stream);
}

LuxError lux_bls_fast_aggregate_verify(LuxGPU* gpu, const void* tag, size_t tag_size, LuxBlsSigners signers,
                                       LuxStrings messages, LuxPoints signatures, size_t count,
                                       LuxBuffer verdicts, LuxStream* stream) {
  return judge(__func__, gpu, stream, verdicts, count, [&](const auto& queue, const LuxBuffer& out) {
    if (count == 0) return;
    const Tag domain = checked_tag(tag, tag_size);
    signatures = checked_points(*queue, kSignatureGroup, signatures, count, "signatures");
    const Signers named(*queue, signers, count);
    const CheckedMessages texts(*queue, messages, count);

    const Steps steps = steps_on(route_to(*gpu, queue, LUX_OP_BLS));
    const Claims claims{domain, Runs{count, 1}, named.keys(), messages_of(steps, texts.data, texts.runs),
                        signatures};
    steps.copy(out, host_array(verify(steps, claims)));
  });
}

LuxError lux_bls_aggregate_keys(LuxGPU* gpu, LuxBlsSigners signers, size_t count, LuxPoints out,
                                LuxBuffer verdicts, LuxStream* stream) {
  return judge(__func__, gpu, stream, verdicts, count, [&](const auto& queue, const LuxBuffer& good) {
    if (count == 0) return;
    const Signers named(*queue, signers, count);
    out = checked_sums(*queue, kKeyGroup, out, count, good, named.indices(), "signers.indices");
    named.sum(steps_on(route_to(*gpu, queue, LUX_OP_BLS)), 0, out, good);
    queue->sync();  // The table's memory may be freed from here on.
  });
}

LuxError lux_bls_aggregate_signatures(LuxGPU* gpu, LuxPoints signatures, LuxRuns runs, size_t count,
                                      LuxPoints out, LuxBuffer verdicts, LuxStream* stream) {
  return judge(__func__, gpu, stream, verdicts, count, [&](const auto& queue, const LuxBuffer& good) {
    if (count == 0) return;
    const Runs checked = checked_runs(*queue, runs, count, "runs");
    signatures = checked_points(*queue, kSignatureGroup, signatures, checked.end(), "signatures");
    out = checked_sums(*queue, kSignatureGroup, out, count, good, signatures.data, "signatures");

    const Steps steps = steps_on(
        route(gpu, stream, LUX_OP_BLS, {signatures.data, runs.offsets, out.data, good},
              [&](const Route& where) { return sum_signatures_seconds(where, signatures, checked); }));
    sum_signatures(steps, signatures, checked, out, good);
    steps.queue->sync();
  });
}
