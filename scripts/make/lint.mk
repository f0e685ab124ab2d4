# `make lint` checks all code, the tests too; `make format` rewrites it as the formatters want it.

project_files = $(sort $(shell find $(1) -name node_modules -prune -o -type f -name '$(2)' -print))
C_FILES = $(call project_files,fcgi cron scripts tests,*.c)
C_HEADERS = $(call project_files,fcgi cron tests,*.h)
JS_FILES = $(call project_files,tests www,*.js)
SHELL_FILES = $(shell grep -rlE '^.!.*(/| )(ba)?sh$$' scripts .ci)
NODE_BIN := tests/node_modules/.bin
PRETTIER := $(NODE_BIN)/prettier --config tests/.prettierrc --log-level warn

.PHONY: lint format lint-packages lint-format lint-types lint-shell lint-js lint-css lint-sql \
	lint-lua lint-tidy
lint: lint-packages
	@$(MAKE) $(SUBMAKE_FLAGS) --keep-going --output-sync \
		lint-format lint-types lint-shell lint-js lint-css lint-sql lint-lua lint-tidy

format: lint-packages
	@clang-format -i $(C_FILES) $(C_HEADERS)
	@$(PRETTIER) --write $(JS_FILES)

lint-packages:
	@scripts/install-packages build node lint
	@$(MAKE) --no-print-directory -s node-modules

lint-format:
	@clang-format --dry-run -Werror $(C_FILES) $(C_HEADERS)
	@$(PRETTIER) --check $(JS_FILES)

lint-types: $(B)/gen/queries.h
	@$(COMPILE) -Werror -fsyntax-only $(filter-out tests/%,$(C_FILES))

lint-shell:
	@shellcheck -x $(SHELL_FILES)

lint-js:
	@$(NODE_BIN)/eslint -c tests/eslint.config.js --max-warnings 0 $(JS_FILES)

lint-css:
	@$(NODE_BIN)/stylelint --config tests/stylelint.config.js $(call project_files,www,*.css)

lint-sql:
	@$(NODE_BIN)/squawk --config tests/squawk.toml --reporter gcc $(call project_files,sql,*.sql)

# wrk gives and takes these globals. Real User-Agents are long.
lint-lua:
	@luacheck -q --std luajit --max-line-length 150 \
		--globals wrk init request done -- $(call project_files,tests,*.lua)

lint-tidy: $(addprefix tidy/,$(C_FILES))

# One file alone: make tidy/fcgi/main.c
tidy/%: $(B)/gen/queries.h
	@clang-tidy --quiet $* -- -std=c11 -fno-caret-diagnostics $(DEFINES) $(INCLUDES) $(WARNINGS)
