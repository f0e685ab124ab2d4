#include "handlers/routes.h"

const struct route transfer_routes[] = {
    { 0 },
};
