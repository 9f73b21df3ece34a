# The tools that build and test the npm package; `make js-deps` installs them into .deps/js.
name: wmsm-js
channels:
  - conda-forge
  - nodefaults
dependencies:
  - zig=0.15.2
  - binaryen=121
  - nodejs=20.20 # the oldest that the package supports
