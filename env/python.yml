# Python: the tensor peers of `make bench`. NumPy comes from PyPI, whose wheel has OpenBLAS: conda's PyTorch
# would switch conda's NumPy to MKL.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.13
  - pip
  - pytorch-cpu=2.14.1
  - pip:
      - numpy==2.3.5
