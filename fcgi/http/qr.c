#include "http/qr.h"

#include <png.h>
#include <qrencode.h>
#include <string.h>

enum {
    QUIET_ZONE = 4, /* modules */
    SVG_SCALE = 8,  /* pixels a module, where a page gives it no size */
    PNG_SIDE = 512, /* at least */
};

static void release_code(void *code)
{
    QRcode_free(code);
}

static const struct err *encode(struct arena *arena, const char *text, QRcode **code)
{
    *code = QRcode_encodeString(text, 0, QR_ECLEVEL_M, QR_MODE_8, true);
    if (!*code)
        return err_system(arena, "make", "a QR code");
    arena_defer(arena, release_code, *code);
    return NULL;
}

static int side_of(const QRcode *code)
{
    return code->width + 2 * QUIET_ZONE;
}

/* Counted from the corner of the quiet zone. */
static bool is_dark(const QRcode *code, int x, int y)
{
    x -= QUIET_ZONE;
    y -= QUIET_ZONE;
    return x >= 0 && x < code->width && y >= 0 && y < code->width &&
           code->data[y * code->width + x] & 1;
}

const struct err *qr_svg(const char *text, struct buf *out)
{
    QRcode *code;

    TRY(encode(out->arena, text, &code));

    int side = side_of(code);
    buf_printf(out,
               "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
               "viewBox=\"0 0 %d %d\" shape-rendering=\"crispEdges\" role=\"img\" "
               "aria-label=\"QR code\"><rect width=\"%d\" height=\"%d\" fill=\"#fff\"/>"
               "<path fill=\"#000\" d=\"",
               side * SVG_SCALE, side * SVG_SCALE, side, side, side, side);
    for (int y = 0; y < side; y++) {
        for (int x = 0, run = 0; x < side; x++) {
            if (is_dark(code, x, y)) {
                run++;
            } else if (run) {
                buf_printf(out, "M%d %dh%dv1h-%dz", x - run, y, run, run);
                run = 0;
            }
        }
    }
    buf_add_text(out, "\"/></svg>\n");
    return NULL;
}

const struct err *qr_png(const char *text, struct buf *out)
{
    static const uint8_t white_and_black[] = { 0xff, 0 };
    QRcode *code;

    TRY(encode(out->arena, text, &code));

    int side = side_of(code);
    size_t scale = (size_t)((PNG_SIDE + side - 1) / side);
    size_t width = (size_t)side * scale;
    uint8_t *pixels = arena_alloc(out->arena, width * width);
    for (size_t row = 0; row < width; row++)
        for (int x = 0; x < side; x++)
            memset(pixels + row * width + (size_t)x * scale, is_dark(code, x, (int)(row / scale)),
                   scale);

    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)width,
        .height = (png_uint_32)width,
        .format = PNG_FORMAT_GRAY | PNG_FORMAT_FLAG_COLORMAP,
        .colormap_entries = COUNT(white_and_black),
    };
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    buf_reserve(out, size);
    if (!png_image_write_to_memory(&image, out->data + out->length, &size, false, pixels, 0,
                                   white_and_black))
        return err_new(out->arena, ERR_INTERNAL, "cannot write a PNG: %s", image.message);
    out->length += size;
    return NULL;
}
