# What the command needs beyond ../environment.yml. Neither popt nor the command exists on Windows.
name: wmsm
channels:
  - conda-forge
  - nodefaults
dependencies:
  - popt=1.19
