/* Statistics laid out for parts/statistics.html. Positions are percentages, so that the drawing
 * stretches to any screen while its text keeps its size. */
#pragma once

#include "base/json.h"
#include "store/stats.h"

void page_chart_view(struct arena *arena, const struct stats *stats, json_object *view);
