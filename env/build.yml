# What the product compiles against. Only headers are used: nothing from here is linked.
channels: [conda-forge, nodefaults]
dependencies:
  - cli11=2.7.2
  - cutlass=4.3.5
  - libhwy=1.4.0
  - nlohmann_json=3.12.0
