#include "data/formats/picture.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "separatrix/matrix.h"

/* Compiled here, with three decoders only, and private so that a program may link its own copy. The
 * analyser is shown the declarations alone. */
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#endif
#define STBI_ONLY_BMP
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_ASSERT(condition) ((void)0)
#define STBI_MALLOC(size) calloc(1, size) /* it leaves parts of a damaged image unwritten */
#define STBI_REALLOC realloc
#define STBI_FREE free
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

static uint32_t little_endian(const char *bytes, size_t width) {
    uint32_t value = 0;
    while (width-- > 0)
        value = value << 8 | (uint8_t)bytes[width];
    return value;
}

/* stb_image would make up the missing pixels of a BMP. */
static bool is_cut_short(const sx_source *source, const sx_picture *picture) {
    enum { PIXELS_AT = 10, HEADER_SIZE_AT = 14, OLD_HEADER = 12, OLD_DEPTH_AT = 24, DEPTH_AT = 28 };
    const char *file = source->begin;
    if (memcmp(file, "BM", 2) != 0)
        return false;
    bool old = little_endian(file + HEADER_SIZE_AT, 4) == OLD_HEADER;
    size_t bits = (size_t)picture->width * little_endian(file + (old ? OLD_DEPTH_AT : DEPTH_AT), 2);
    size_t pixels = (bits + 31) / 32 * 4 * (size_t)(picture->height - 1) + (bits + 7) / 8;
    return (size_t)(source->end - file) < little_endian(file + PIXELS_AT, 4) + pixels;
}

/* Turns pairs of grey and opacity into grey, in place. The background is white, unless the drawing
 * is nearly white itself and would vanish on it. */
static void flatten(unsigned char *pixels, size_t count) {
    enum { WHITE = 255, NEARLY_WHITE = 224, FAINT = 16 };
    bool light = false, dark = false;
    for (size_t i = 0; i < count && !dark; i++)
        if (pixels[2 * i + 1] > FAINT)
            *(pixels[2 * i] < NEARLY_WHITE ? &dark : &light) = true;
    unsigned background = light && !dark ? 0 : WHITE;
    for (size_t i = 0; i < count; i++) {
        unsigned grey = pixels[2 * i], opacity = pixels[2 * i + 1];
        pixels[i] =
            (unsigned char)((grey * opacity + background * (WHITE - opacity) + WHITE / 2) / WHITE);
    }
}

sx_status sx_picture_decode(const sx_source *source, sx_picture *picture, sx_error *error) {
    *picture = (sx_picture){0};
    const stbi_uc *bytes = (const stbi_uc *)source->begin;
    ptrdiff_t size = source->end - source->begin;
    int channels = 0;
    if (size > INT32_MAX ||
        !stbi_info_from_memory(bytes, (int)size, &picture->width, &picture->height, &channels))
        return SX_FAIL(error, SX_ERR_INPUT, "%s is not a BMP, PNG or JPEG image that can be read",
                       source->name);
    long long height = llabs(picture->height); /* a BMP stored from the top has a negative one */
    if (picture->width < 1 || !height || picture->width * height > (long long)SX_MAX_DIMS)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s has %d x %lld pixels, and the limit is %zu features", source->name,
                       picture->width, height, SX_MAX_DIMS);
    picture->height = (int)height;
    if (is_cut_short(source, picture))
        return SX_FAIL(error, SX_ERR_INPUT, "%s is cut short", source->name);
    picture->grey =
        stbi_load_from_memory(bytes, (int)size, &picture->width, &picture->height, &channels, 2);
    if (picture->grey) {
        flatten(picture->grey, (size_t)picture->width * (size_t)picture->height);
        return SX_OK;
    }
    const char *reason = stbi_failure_reason();
    if (reason && strcmp(reason, "outofmem") == 0)
        return SX_OUT_OF_MEMORY(error);
    return SX_FAIL(error, SX_ERR_INPUT, "%s cannot be decoded: %s", source->name,
                   reason ? reason : "it is damaged");
}
