#include "handlers/routes.h"

const struct route alert_routes[] = {
    { 0 },
};
