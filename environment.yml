# From the repository's folder: conda env create -f environment.yml
name: margins-and-kernels
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .
