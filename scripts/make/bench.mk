# `make bench` compares terse with baselines of our own; tests/bench/README.md has its settings.

BASELINES := $(addprefix $(B)/bench/,floor plain empty)

.PHONY: bench run-bench
bench:
	@scripts/install-packages build run node test bench
	@$(MAKE) $(SUBMAKE_FLAGS) run-bench

run-bench: all $(BASELINES)
	@TERSE_BUILD=$(B) BENCH_SECONDS=$(SECONDS) BENCH_ROUNDS=$(ROUNDS) BENCH_SCALE=$(SCALE) \
		node tests/bench/run.js $(ONLY)

$(B)/bench/%: tests/bench/baselines/%.c
	@mkdir -p $(@D)
	@$(COMPILE) -o $@ $< $(BASELINE_LIBS)

$(B)/bench/plain: private BASELINE_LIBS = -lfcgi -lpq
$(B)/bench/empty: $(B)/terse.fcgi
$(B)/bench/empty: private BASELINE_LIBS = -Wl,--no-as-needed \
	$(shell objdump -p $(B)/terse.fcgi | sed -n 's/^ *NEEDED *lib/-l:lib/p')
