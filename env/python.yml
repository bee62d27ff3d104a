# Python: the tensor peers of `make bench`, and the Python linters.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - libblas=*=*openblas
  - mypy=2.3.0
  - numpy=2
  - pytorch-cpu=2.14.1
  - ruff=0.16.9
