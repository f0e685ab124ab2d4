/* The doctor's checks, and how they report. Each prints a line for what it looked at. */
#pragma once

#include "store/session.h"

enum {
    EXAM_PATIENCE_MS = 10000
};

struct exam {
    struct arena *arena;
    const struct config *config;
    struct session *session;
    bool has_database; /* it answers, and has our schema */
    int faults;
};

void exam_pass(const char *subject, const char *format, ...) PRINTF_LIKE(2, 3);

/* A fault fails the command; a warning does not. Both say how to mend it. */
void exam_warn(const char *subject, const char *finding, const char *remedy);
void exam_fail(struct exam *exam, const char *subject, const char *finding, const char *remedy);

void check_config_file(struct exam *exam);
void check_state_dir(struct exam *exam);
void check_spool(struct exam *exam);
void check_database(struct exam *exam);
void check_cron(struct exam *exam);
void check_site(struct exam *exam);
