/* QR codes, with their quiet zone. */
#pragma once

#include "base/buf.h"
#include "base/err.h"

/* The SVG has no XML declaration, script or style, so a page can hold it inline. */
const struct err *qr_svg(const char *text, struct buf *out);
const struct err *qr_png(const char *text, struct buf *out);
