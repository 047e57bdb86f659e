/* The cells of one experiment: the product of its lists, less what does not apply.
 *
 * It is a chain with a link for each setting. After a setting that steers, such as `algorithm`, it
 * forks into one chain a value, since other settings then apply. So its size is that of the lists,
 * and a cell's index is a number whose digits pick one value at each link. */
#ifndef SX_SETTINGS_PRODUCT_H
#define SX_SETTINGS_PRODUCT_H

#include "settings/cell.h"
#include "settings/layer.h"

typedef struct sx_product sx_product;

/* Marks the layer's entries as used or not. More than SX_MAX_CELLS cells are refused. */
sx_status sx_product_build(sx_arena *arena, const sx_layer *layer, const sx_product **product,
                           sx_error *error);

size_t sx_product_count(const sx_product *product);

/* Sets every setting that applies in a blank cell. */
void sx_product_cell(const sx_product *product, size_t index, sx_cell *cell);

#endif
