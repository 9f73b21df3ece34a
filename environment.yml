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
  # The command line.
  - jansson=2.15.0
  - popt=1.19
  # The tests: a software GPU, a framework and an oracle.
  - mesa-lavapipe=26.2.3
  - cmocka=2.0.1
  - gmp=6.3.0
