# Pinned dependencies; `make` installs them into .deps/.
name: wmsm
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The library's WebGPU implementation.
  - wgpu-native=27.0.4.0
  - webgpu-headers=0.0.0.2024.11.12.bac5208
  - libvulkan-loader=1.4.357.0
  # JSON, for the programs and the tests. cli/environment.yml has what exists on Unix only.
  - jansson=2.15.0
  # The tests: a software GPU, a framework and an oracle.
  - mesa-lavapipe=26.2.3
  - cmocka=2.0.1
  - gmp=6.3.0
