# terse beside HAProxy, a replica, Patroni, PgBouncer, Varnish and Citus; see tests/cluster/README.md.

CLUSTER_TESTS = $(if $(T),$(T),$(sort $(wildcard tests/cluster/*.test.js)))

.PHONY: test-cluster run-cluster-tests
test-cluster:
	@scripts/install-packages build run node test cluster
	@$(MAKE) $(SUBMAKE_FLAGS) run-cluster-tests

# One file at a time: each starts several servers, and some measure how long a change takes.
run-cluster-tests: TEST_JOBS = 1
run-cluster-tests: all node-modules $(patsubst %.c,$(B)/%,$(wildcard tests/store/test_*.c))
	@$(NODE_TEST) $(CLUSTER_TESTS)
