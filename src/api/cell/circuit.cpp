#include "api/cell/circuit.hpp"

#include <cstring>
#include <numeric>

namespace lux::eth::cell {

using namespace core;

CircuitPlan::Node CircuitPlan::node_of(std::span<const Term> terms) {
  if (terms.size() > kMostTerms) {
    constexpr size_t kBranches = 4;
    Terms fewer;
    for (size_t i = 0; i < terms.size(); i += kBranches) {
      fewer.push_back(sum(terms.subspan(i, std::min(kBranches, terms.size() - i))));
    }
    return node_of(fewer);
  }
  Node node{static_cast<uint32_t>(terms_.size()), static_cast<uint32_t>(terms.size()), 0};
  for (const Term term : terms) {
    if (term.code / 8 >= inputs_)
      node.layer = std::max(node.layer, nodes_[term.code / 8 - inputs_].layer + 1);
    terms_.push_back(term);
  }
  return node;
}

Term CircuitPlan::keep(const Node& node) {
  nodes_.push_back(node);
  return Term::input(inputs_ + nodes_.size() - 1);
}

Term CircuitPlan::sum(std::span<const Term> terms) {
  return terms.size() == 1 ? terms[0] : keep(node_of(terms));
}

Term CircuitPlan::multiple(std::span<const Term> terms, const Scalar& factor, Round round) {
  Node node = node_of(terms);
  node.layer = round.number * kLayersToARound;
  node.factor = static_cast<uint32_t>(factors_.size());
  node.short_factor = round.short_factors;
  factors_.push_back(factor);
  return keep(node);
}

void CircuitPlan::output(std::span<const Term> terms) { outputs_.push_back(node_of(terms)); }

Circuit::Circuit(const Steps& steps, const CircuitPlan& plan)
    : inputs_(plan.inputs_), nodes_(plan.nodes_.size()) {
  using Node = CircuitPlan::Node;

  // A counting sort by layer, and then by length, so that the sums in a vector or a warp take equally long.
  const auto key = [](const Node& node) { return node.layer * (CircuitPlan::kMostTerms + 1) + node.terms; };
  std::vector<uint32_t> starts, places;
  for (const Node& node : plan.nodes_) {
    starts.resize(std::max<size_t>(starts.size(), key(node) + 1));
    ++starts[key(node)];
  }
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  std::vector<Node> nodes(nodes_);
  for (const Node& node : plan.nodes_) nodes[places.emplace_back(starts[key(node)]++)] = node;
  nodes.insert(nodes.end(), plan.outputs_.begin(), plan.outputs_.end());

  // The factors, the offsets and the terms go in one transfer.
  constexpr size_t kFactorWords = sizeof(Scalar) / sizeof(uint32_t);
  const size_t first_offset = plan.factors_.size() * kFactorWords,
               first_term = first_offset + nodes.size() + 1;
  std::vector<uint32_t> words(first_term + plan.terms_.size());
  lists_ = steps.allocate(words.size() * sizeof(uint32_t));
  const auto* lists = static_cast<const uint32_t*>(lists_.buffer().data);
  uint32_t terms = 0, factors = 0;
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    const bool scaled = node.factor != CircuitPlan::kNoFactor;
    if (i == 0 || i == nodes_ || (i < nodes_ && node.layer != nodes[i - 1].layer)) {
      layers_.push_back({0, 0, lists + first_offset + i, lists + first_term, nullptr,
                         scaled ? lists + factors * kFactorWords : nullptr, node.short_factor, i == nodes_,
                         nullptr});
    }
    ++layers_.back().count;
    if (scaled) std::memcpy(&words[factors++ * kFactorWords], &plan.factors_[node.factor], sizeof(Scalar));
    for (const Term term : std::span(plan.terms_).subspan(node.first_term, node.terms)) {
      const size_t point = term.code / 8;
      words[first_term + terms++] =
          point < inputs_ ? term.code : Term::input(inputs_ + places[point - inputs_]).code | term.code % 8;
    }
    words[first_offset + i + 1] = terms;
  }
  steps.copy(lists_.buffer(), host_array(words));
}

Temporary Circuit::run(const Steps& steps, std::initializer_list<LuxBuffer> inputs, size_t batch) const {
  const Temporary points = steps.allocate((inputs_ + nodes_) * batch * kPointBytes);
  Temporary outputs = steps.allocate(layers_.back().count * batch * kPointBytes);
  size_t filled = 0;
  for (const LuxBuffer& input : inputs) {
    steps.copy(slice(points.buffer(), filled, input.size), input);
    filled += input.size;
  }
  for (LuxPointSums layer : layers_) {
    layer.batch = batch;
    layer.points = points.buffer().data;
    layer.out = layer.by_item ? outputs.buffer().data : bytes_of(points.buffer()) + filled;
    check(steps.table.cell->sum_points(steps.handle(), &layer));
    filled += layer.count * batch * kPointBytes;
  }
  return outputs;
}

}  // namespace lux::eth::cell
