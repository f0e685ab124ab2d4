# Installing and packaging; docs/install.md describes the targets. Packages land in $(B).

PREFIX ?= /usr/local
RELEASE := terse-$(VERSION)
MAN_PAGES := $(addprefix $(B)/man/,terse.1 terse.conf.5 terse.fcgi.8)
# Not every shell expands the tilde of PREFIX=~/.local.
INSTALL_PREFIX = $(patsubst ~/%,$(HOME)/%,$(PREFIX))

.PHONY: man install uninstall dist deb bundle
man: $(MAN_PAGES)

$(B)/man/%: docs/man/% scripts/package/man $(B)/terse $(wildcard docs/*.md)
	@mkdir -p $(@D)
	@scripts/package/man $(B)/terse $(VERSION) $< >$@

install: all man
	@scripts/package/files install $(B) '$(INSTALL_PREFIX)' '$(DESTDIR)'
	@echo 'Installed in $(DESTDIR)$(INSTALL_PREFIX). Next: terse setup'

uninstall:
	@scripts/package/files uninstall $(B) '$(INSTALL_PREFIX)' '$(DESTDIR)'

dist:
	@mkdir -p $(B)
	@tar -czf $(B)/$(RELEASE).tar.gz --transform 's,^,$(RELEASE)/,' --exclude node_modules \
		--sort=name --owner=0 --group=0 --numeric-owner $(wildcard .ci .clang-* .gitignore \
		CHANGELOG.md LICENSE Makefile README.md lighttpd.conf.example cron docs fcgi scripts sql \
		tests www)
	@echo $(B)/$(RELEASE).tar.gz

deb bundle:
	@scripts/install-packages build package
	@$(MAKE) $(SUBMAKE_FLAGS) -s all man $(if $(filter bundle,$@),$(B)/launcher)
	@scripts/package/$@ $(B) $(VERSION)

$(B)/launcher: scripts/package/launcher.c
	@mkdir -p $(@D)
	@$(CC) -std=c11 $(DEFINES) $(WARNINGS) -Os -static -s -Wl,--gc-sections -o $@ $<
