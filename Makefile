# `make` builds build/terse.fcgi and build/terse. The other targets are in scripts/make/.
#
#   make SANITIZE=address,undefined B=build/asan    the same under sanitizers

VERSION := 0.1.0
B ?= build
CFLAGS ?= -O2 -g -D_FORTIFY_SOURCE=2 -fstack-protector-strong
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes

INCLUDES := -Ifcgi -Ifcgi/lib -I$(B)/gen -isystem /usr/include/postgresql
DEFINES := -D_GNU_SOURCE -DTERSE_VERSION='"$(VERSION)"'
SANITIZER_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all \
	-fno-omit-frame-pointer -U_FORTIFY_SOURCE -O1 -DTERSE_SANITIZED)
COMPILE = $(CC) -std=c11 -pthread -ffunction-sections -fdata-sections $(DEFINES) $(INCLUDES) \
	$(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(SANITIZER_FLAGS)
# Every library costs plain CGI time on each request, so a program keeps only those it calls.
LINK = $(CC) -pthread $(CFLAGS) $(SANITIZER_FLAGS) $(LDFLAGS) -Wl,--gc-sections,--as-needed

COMMON_LIBS := -lpq -llmdb -ljson-c -lsodium -lconfuse -lidn2 -lunistring -lmaxminddb -lcsv
FCGI_LIBS := -lfcgi -luriparser -lqrencode -lpng $(COMMON_LIBS)
CRON_LIBS := -lcurl $(COMMON_LIBS)

find = $(sort $(shell find $(1) -type f -name '$(2)' 2>/dev/null))
objects = $(patsubst %.c,$(B)/obj/%.o,$(1))

LIB_SOURCES := $(call find,fcgi/lib,*.c)
WEB_SOURCES := $(call find,fcgi/http fcgi/handlers fcgi/server,*.c)
CRON_SOURCES := $(filter-out cron/main.c,$(call find,cron,*.c))
SOURCES := $(LIB_SOURCES) $(WEB_SOURCES) $(CRON_SOURCES) fcgi/main.c cron/main.c
QUERIES := $(call find,sql/queries,*.sql)
ASSETS := $(sort $(call find,sql/migrations www docs/examples,*) lighttpd.conf.example)

.PHONY: all clean FORCE
all: $(B)/terse.fcgi $(B)/terse

$(B)/terse.fcgi: $(B)/obj/fcgi/main.o $(B)/libweb.a $(B)/libterse.a
	$(LINK) -o $@ $^ $(FCGI_LIBS)

$(B)/terse: $(B)/obj/cron/main.o $(B)/libcron.a $(B)/libterse.a
	$(LINK) -o $@ $^ $(CRON_LIBS)

$(B)/libterse.a: $(call objects,$(LIB_SOURCES)) $(B)/gen/queries.o $(B)/gen/assets.o
$(B)/libweb.a: $(call objects,$(WEB_SOURCES))
$(B)/libcron.a: $(call objects,$(CRON_SOURCES))
$(B)/libterse.a $(B)/libweb.a $(B)/libcron.a: $(B)/gen/files
	@rm -f $@
	@$(AR) qcs $@ $(filter %.o,$^)

$(B)/obj/%.o: %.c | $(B)/gen/queries.h
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(COMPILE) -MMD -MP -c -o $@ $<

$(B)/gen/%.o: $(B)/gen/%.c $(B)/gen/queries.h fcgi/lib/base/asset.h
	@$(COMPILE) -c -o $@ $<

# Changes only when a file is added or removed, which no timestamp would show.
$(B)/gen/files: FORCE
	@mkdir -p $(@D)
	@echo $(SOURCES) $(QUERIES) $(ASSETS) | cmp -s - $@ || echo $(SOURCES) $(QUERIES) $(ASSETS) >$@

# Left untouched when it is the same, so that a new source file does not rebuild the others.
$(B)/gen/queries.h: scripts/embed $(B)/gen/files
	@scripts/embed declarations $(QUERIES) >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(B)/gen/queries.c: scripts/embed $(QUERIES) $(B)/gen/files
	@scripts/embed queries $(QUERIES) >$@

$(B)/gen/assets.c: scripts/embed $(ASSETS) $(B)/gen/files
	@scripts/embed assets $(ASSETS) >$@

clean:
	rm -rf $(B)

.DELETE_ON_ERROR:
include $(sort $(wildcard scripts/make/*.mk))
-include $(call find,$(B)/obj,*.d)
