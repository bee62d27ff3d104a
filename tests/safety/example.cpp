#include "safety/example.hpp"

#include <algorithm>

namespace lux::test {

std::vector<Example>& Example::all() {
  static std::vector<Example> examples;
  return examples;
}

bool add_example(const char* name, size_t batch, void (*body)(Call&)) {
  std::vector<Example>& all = Example::all();
  all.insert(std::ranges::upper_bound(all, name, {}, &Example::name),
             {name, batch == kSlow ? 1 : batch, batch == kSlow, body});
  return true;
}

Outcome Example::run(const Setting& setting) const {
  Call call(name, setting);
  body(call);
  return call.outcome();
}

}  // namespace lux::test
