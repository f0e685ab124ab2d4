# `make test-threads` runs the tests that keep all threads busy under ThreadSanitizer.

THREAD_TESTS := $(addprefix tests/faults/,mixed races cache.test)

# ThreadSanitizer cannot place its tables among the most random addresses of newer kernels.
.PHONY: test-threads
test-threads: test-packages
	@setarch --addr-no-randomize $(MAKE) $(SUBMAKE_FLAGS) run-tests B=$(B)/tsan SANITIZE=thread \
		T='$(THREAD_TESTS)'
