# The first assignment is built with `make` and run as ./hw1, so this makes that launcher.
CARGO_TARGET_DIR ?= target

.PHONY: hw1 clean

hw1:
	cargo build --locked --target-dir "$(CARGO_TARGET_DIR)"
	printf '#!/bin/sh\nexec "%s/debug/heurpad" "%s/scripts/hw1.rhai" "$$@"\n' \
		"$$(cd "$(CARGO_TARGET_DIR)" && pwd)" "$(CURDIR)" > hw1
	chmod +x hw1

clean:
	rm -f hw1
	cargo clean
