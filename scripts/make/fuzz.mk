# `make fuzz` runs each target of tests/fuzz/ under libFuzzer and the sanitizers, and
# `make fuzz FUZZ=time FUZZ_SECONDS=600` one of them for longer. What they learn, and any input that
# fails, stays in $(B)/fuzz/corpus/.

FUZZ ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 30

.PHONY: fuzz
fuzz:
	@scripts/install-packages build fuzz
	@$(MAKE) $(SUBMAKE_FLAGS) --output-sync B=$(B)/fuzz CC=clang \
		SANITIZE=fuzzer-no-link,address,undefined $(addprefix fuzz/,$(FUZZ))

fuzz/%: $(B)/fuzz_%
	@mkdir -p $(B)/corpus/$*
	@$< -max_total_time=$(FUZZ_SECONDS) -timeout=5 -dict=tests/fuzz/words.dict \
		-artifact_prefix=$(B)/corpus/$*/ $(B)/corpus/$* 2>$<.log || { grep -v '^#[0-9]' $<.log; exit 1; }
	@echo "$*: $$(tail -n 1 $<.log)"

$(B)/fuzz_%: $(B)/obj/tests/fuzz/fuzz_%.o $(B)/obj/tests/fuzz/fuzz.o $(B)/libweb.a $(B)/libterse.a
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(FCGI_LIBS)

.PRECIOUS: $(B)/fuzz_%
