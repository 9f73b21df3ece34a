# A thin front to the CMake build; `make help` lists the targets, docs/install.md the variables.

BUILD ?= build
PREFIX ?= /usr/local
WGPU_DIR ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
CTEST_FLAGS ?=

find-program = $(shell command -v $(1) 2>/dev/null)
# A shell that has run `conda init` has only a function of that name, and these variables.
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(call find-program,$(tool))) \
                     $(MAMBA_EXE) $(CONDA_EXE))
export CMAKE_GENERATOR ?= $(if $(call find-program,ninja),Ninja,Unix Makefiles)
export WMSM_VECTORS ?= $(CURDIR)/../shared/vectors

build-target = cmake --build "$(BUILD)" --parallel $(JOBS) --target
with-js-tools = PATH="$(CURDIR)/.deps/js/bin:$$PATH"

.NOTPARALLEL:
.PHONY: all demo test test-c test-js web js-deps install package format lint clean help configure

all: configure ## Build the libraries and the command
	$(build-target) wmsm_all

demo: configure ## Run a verified MSM and a proof on generated input
	$(build-target) wmsm_demo

test: test-c test-js ## Run the tests, with the shaders on a software GPU

test-c: configure ## Only those of the library and the command
	$(build-target) all
	ctest --test-dir "$(BUILD)" --parallel $(JOBS) --output-on-failure --no-tests=error $(CTEST_FLAGS)

test-js: configure js-deps ## Only those of the npm package, and of the command against snarkjs
	$(build-target) wmsm_cli
	$(with-js-tools) WMSM_PROGRAM="$(abspath $(BUILD))/wmsm" "$(BUILD)/tests/with-test-gpu" tools/test-js

web: js-deps ## Build the npm package, and serve the benchmark page
	$(with-js-tools) npm --prefix js run web

js-deps: ## Get the tools and packages that the npm package is built with
	@tools/get-deps "$(CONDA)" js
	@$(with-js-tools) $(MAKE) --silent js/node_modules

install: all ## Install into PREFIX
	cmake --install "$(BUILD)"

package: all ## Pack an archive that runs wherever it is unpacked
	cd "$(BUILD)" && cpack

format: ## Format the C sources
	git ls-files -z '*.[ch]' '*.cpp' | xargs -0 clang-format -i

lint: ## Run the formatters and linters of CI
	.ci/run format tidy scripts python js-lint

clean: ## Delete the build folder; .deps stays
	rm -rf "$(BUILD)"

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1:/p' Makefile | awk -F: '{ printf "  %-9s %s\n", $$1, $$2 }'

configure:
	@tools/get-deps "$(CONDA)"
	@cmake -S . -B "$(BUILD)" -DCMAKE_PREFIX_PATH="$(CURDIR)/.deps" \
	  -DCMAKE_INSTALL_PREFIX:PATH="$(PREFIX)" -DWMSM_WGPU_DIR:PATH="$(WGPU_DIR)" \
	  -DWMSM_VECTORS:PATH="$(WMSM_VECTORS)" --no-warn-unused-cli $(CMAKE_FLAGS)

js/node_modules: js/package-lock.json
	npm --prefix js ci
	@touch $@
