/* One panel: its title, axes and marks. */
#ifndef SX_REPORT_PLOT_DRAW_FRAME_H
#define SX_REPORT_PLOT_DRAW_FRAME_H

#include "report/plot/draw/marks.h"

/* How far a tick label may reach past the side of its frame. */
enum { SX_OVERHANG = 10 };

/* Fits the rulers of one of the figure's panels; the box is the caller's to set. */
sx_frame sx_frame_of(sx_arena *arena, const sx_figure *figure, size_t index);

/* The room that a frame needs beside its box. `name_width` is the most that a name on the upright
 * axis may take; with 0, that axis has no text. */
double sx_frame_left_room(sx_arena *arena, const sx_frame *frame, double name_width);
double sx_frame_right_room(const sx_frame *frame);

/* The height that suits a box of this width. */
double sx_frame_height(sx_arena *arena, const sx_frame *frame, double width, double name_width);

/* Draws all but the title. Returns the bottom of what it drew. */
double sx_frame_draw(sx_canvas *canvas, sx_frame *frame, double name_width);

#endif
