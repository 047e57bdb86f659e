/* Decoding one BMP, PNG or JPEG file to grey levels. */
#ifndef SX_DATA_FORMATS_PICTURE_H
#define SX_DATA_FORMATS_PICTURE_H

#include "data/source.h"

typedef struct {
    int width, height;
    unsigned char *grey; /* row after row from the top; release it with free() */
} sx_picture;

sx_status sx_picture_decode(const sx_source *source, sx_picture *picture, sx_error *error);

#endif
