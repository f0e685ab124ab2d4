#include "handlers/routes.h"

const struct route yourls_routes[] = {
    { 0 },
};
