#include "handlers/routes.h"

const struct route page_routes[] = {
    { 0 },
};
