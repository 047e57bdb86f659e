/* PLA over an engine. Each update depends on the last, so only packing uses more than one thread.
 */
#include "solvers/perceptron/perceptron.h"
#include "solvers/perceptron/walker.h"

sx_status sx_pla_on(sx_engine *engine) {
    sx_walker walker;
    SX_TRY(sx_walker_start(&walker, engine));
    SX_TRY(sx_walker_run(&walker, SX_NO_LIMIT));
    engine->watch.job->outcome.stop = walker.stop;
    return sx_perceptron_finish(engine->watch.job, walker.walk.weights);
}
