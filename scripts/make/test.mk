# The test targets; docs/development.md describes them. A target that installs packages does the
# rest in a second make, which then finds a compiler.

C_TEST_SOURCES := $(sort $(wildcard tests/unit/*.c tests/store/*.c))
C_TEST_HELPERS := $(filter-out tests/unit/test_% tests/store/test_%,$(C_TEST_SOURCES))
NODE_TESTS := $(sort $(shell find tests -name node_modules -prune -o -name '*.test.js' -print))

# T=path runs some tests alone: files, or folders.
TESTS := $(filter-out $(C_TEST_HELPERS) tests/cluster/% tests/bench/%,$(C_TEST_SOURCES) $(NODE_TESTS))
CHOSEN = $(filter-out $(addsuffix %,$(EXCEPT)),$(if $(T),$(filter $(addsuffix %,$(T)),$(TESTS)),$(TESTS)))
CHOSEN_PROGRAMS = $(patsubst %.c,$(B)/%,$(filter %.c,$(CHOSEN)))

SUBMAKE_FLAGS = --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(shell nproc))
TEST_JOBS ?= 2
# For any target that runs test files: $(NODE_TEST) FILE...
NODE_TEST = TERSE_BUILD=$(B) scripts/with-postgres \
	node --test --test-reporter=spec --test-concurrency=$(TEST_JOBS)

.PHONY: test test-sanitized test-packages node-modules run-tests
test: test-packages
	@$(MAKE) $(SUBMAKE_FLAGS) run-tests

# The sanitizers check our code, which packaging and further web servers do not reach more of.
test-sanitized: test-packages
	@TERSE_TEST_SERVERS=lighttpd,apache-cgi-folder,nginx-tls $(MAKE) $(SUBMAKE_FLAGS) \
		run-tests B=$(B)/asan SANITIZE=address,undefined EXCEPT='tests/install'

test-packages:
	@scripts/install-packages build run node test
	@$(MAKE) --no-print-directory -s node-modules

node-modules: tests/node_modules/.package-lock.json
tests/node_modules/.package-lock.json: tests/package-lock.json
	@scripts/install-packages node
	cd tests && npm ci --loglevel=error

run-tests: all $(CHOSEN_PROGRAMS)
	$(if $(CHOSEN),,$(error No test matches T=$(T)))
	@TERSE_BUILD=$(B) TEST_JOBS=$(TEST_JOBS) scripts/with-postgres scripts/run-tests \
		$(CHOSEN_PROGRAMS) $(filter %.js,$(CHOSEN))

TEST_LIBRARIES := $(B)/libweb.a $(B)/libcron.a $(B)/libterse.a
LINK_TEST = mkdir -p $(@D) && $(LINK) -o $@ $^ -lcmocka $(FCGI_LIBS) $(CRON_LIBS)
test_helpers = $(call objects,$(filter tests/$(1)/%,$(C_TEST_HELPERS)))

$(B)/tests/unit/%: $(B)/obj/tests/unit/%.o $(call test_helpers,unit) $(TEST_LIBRARIES)
	@$(LINK_TEST)
$(B)/tests/store/%: $(B)/obj/tests/store/%.o $(call test_helpers,store) $(TEST_LIBRARIES)
	@$(LINK_TEST)

.PRECIOUS: $(B)/obj/%.o
