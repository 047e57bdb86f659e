#include "model/predict/pass.h"

#include <stdatomic.h>

#include "base/arena.h"

typedef struct {
    const sx_pass *pass;
    const sx_context *context;
    atomic_size_t next_row;
    atomic_bool given_up;
} progress;

int sx_pass_members(const sx_pass *pass, const sx_context *context, double seconds) {
    size_t grains = sx_round_up(pass->rows, pass->grain) / pass->grain;
    return (int)sx_min((size_t)sx_team_size(context, seconds), grains);
}

static bool is_cancelled(const sx_context *context) {
    return context->cancel && *context->cancel;
}

/* Turns shrink towards the end, so that they are few and yet the members finish together. */
static sx_span take_turn(progress *state, sx_member me) {
    const sx_pass *pass = state->pass;
    size_t left = pass->rows - sx_min(atomic_load(&state->next_row), pass->rows);
    size_t share = me.size == 1 ? left : left / (size_t)(4 * me.size) + 1;
    size_t turn = sx_round_up(share, pass->grain);
    size_t first = atomic_fetch_add(&state->next_row, turn);
    return (sx_span){first, sx_min(first + turn, pass->rows)};
}

static void take_part(void *work, sx_member me) {
    progress *state = work;
    const sx_pass *pass = state->pass;
    if (pass->prepare && !pass->prepare(pass->work, me))
        return;
    for (sx_span turn = take_turn(state, me); turn.begin < turn.end; turn = take_turn(state, me)) {
        for (; turn.begin < turn.end; turn.begin += pass->block) {
            if (is_cancelled(state->context) || atomic_load(&state->given_up))
                return;
            sx_span block = {turn.begin, sx_min(turn.begin + pass->block, turn.end)};
            if (!pass->take_block(pass->work, block, me.rank))
                atomic_store(&state->given_up, true);
        }
    }
}

sx_status sx_pass_run(const sx_pass *pass, const sx_context *context, int members,
                      sx_error *error) {
    sx_team_run(context, members, take_part, &(progress){.pass = pass, .context = context});
    return is_cancelled(context) ? SX_FAIL(error, SX_ERR_CANCELLED, "interrupted") : SX_OK;
}
