# `make run` serves a private install on loopback; PORT=8081 chooses its port.

.PHONY: run
run:
	@scripts/install-packages build run
	@$(MAKE) $(SUBMAKE_FLAGS) -s all
	@scripts/run $(B) $(PORT)
