#include <cstdio>
#include "safety/examples/setup.hpp"

namespace lux::test {
namespace {

struct Opened : Blob {
  Opened() {
    LuxGPU* const cpu = cpu_context();
    must(lux_eth_compute_kzg_proof(cpu, setup_on(cpu), view(elements), view(z), 1, view(proof), view(y),
                                   nullptr));
    must(lux_eth_compute_blob_kzg_proof(cpu, setup_on(cpu), view(elements), view(commitment), 1,
                                        view(blob_proof), nullptr));
  }

  Bytes z = field_elements(1), y = z, proof = commitment, blob_proof = commitment;
};

const Opened& blob() {
  static const Opened made;
  return made;
}

const std::string& setup_text() {
  static const std::string text = [] {
    const cli::eth::KnownSetup& known = cli::eth::known_setup();
    std::string all = "4096\n65\n";
    for (const Bytes* points : {&known.g1_lagrange, &known.g2_monomial, &known.g1_monomial}) {
      const size_t size = points == &known.g2_monomial ? LUX_ETH_G2_BYTES : LUX_ETH_G1_BYTES;
      for (size_t at = 0; at < points->size(); at += size)
        all += to_hex(std::span(*points).subspan(at, size)) + '\n';
    }
    return all;
  }();
  return text;
}

LuxBuffer points_out(Call& c) { return c.out(c.n * LUX_ETH_G1_BYTES); }

void openings(Call& c, decltype(&lux_eth_verify_kzg_proof) function, size_t verdicts) {
  c(function, c.gpu(), setup(c), copies(c, blob().commitment), copies(c, blob().z), copies(c, blob().y),
    copies(c, blob().proof), c.count(), c.out(verdicts, Role::kVerdicts), c.stream());
}

void blob_proofs(Call& c, decltype(&lux_eth_verify_blob_kzg_proof) function, size_t verdicts) {
  c(function, c.gpu(), setup(c), copies(c, blob().elements), copies(c, blob().commitment),
    copies(c, blob().blob_proof), c.count(), c.out(verdicts, Role::kVerdicts), c.stream());
}

LUX_EXAMPLE_LIKE(openings, lux_eth_verify_kzg_proof, 24, c.n)
LUX_EXAMPLE_LIKE(openings, lux_eth_verify_kzg_proof_batch, 128, 1)
LUX_EXAMPLE_LIKE(blob_proofs, lux_eth_verify_blob_kzg_proof, 12, c.n)
LUX_EXAMPLE_LIKE(blob_proofs, lux_eth_verify_blob_kzg_proof_batch, 12, 1)

LUX_EXAMPLE(lux_eth_setup_create, kSlow) {
  const cli::eth::KnownSetup& known = cli::eth::known_setup();
  c(lux_eth_setup_create, c.gpu(), c.in(known.g1_monomial), c.in(known.g1_lagrange), c.in(known.g2_monomial),
    c.made(lux_eth_setup_destroy));
}
LUX_EXAMPLE(lux_eth_setup_parse, kSlow) {
  c(lux_eth_setup_parse, c.gpu(), c.read(bytes_in(setup_text())), c.length(setup_text().size(), 1),
    c.made(lux_eth_setup_destroy));
}
LUX_EXAMPLE(lux_eth_setup_load, kSlow) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::tmpfile(), std::fclose);
  std::fputs(setup_text().c_str(), file.get());
  std::fflush(file.get());
  c(lux_eth_setup_load, c.gpu(), c.text("/proc/self/fd/" + std::to_string(fileno(file.get()))),
    c.made(lux_eth_setup_destroy));
}
LUX_EXAMPLE(lux_eth_setup_destroy, kSlow) {
  c(lux_eth_setup_destroy, c.given(cli::eth::known_setup().create(c.context()), lux_eth_setup_destroy));
}
LUX_EXAMPLE(lux_eth_prepare_blobs, kSlow) {
  c(lux_eth_prepare_blobs, c.gpu(),
    c.object(c.own(cli::eth::known_setup().create(c.context()), lux_eth_setup_destroy)));
}
LUX_EXAMPLE(lux_eth_blob_to_kzg_commitment, 2) {
  c(lux_eth_blob_to_kzg_commitment, c.gpu(), setup(c), copies(c, blob().elements), c.count(), points_out(c),
    c.stream());
}
LUX_EXAMPLE(lux_eth_compute_kzg_proof, 2) {
  c(lux_eth_compute_kzg_proof, c.gpu(), setup(c), copies(c, blob().elements), copies(c, blob().z), c.count(),
    points_out(c), c.out(c.n * LUX_ETH_ELEMENT_BYTES), c.stream());
}
LUX_EXAMPLE(lux_eth_compute_blob_kzg_proof, 2) {
  c(lux_eth_compute_blob_kzg_proof, c.gpu(), setup(c), copies(c, blob().elements),
    copies(c, blob().commitment), c.count(), points_out(c), c.stream());
}

}  // namespace
}  // namespace lux::test
