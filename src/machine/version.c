/* On its own, so that a new commit recompiles only this. */
#include "build_version.h"
#include "machine/fingerprint.h"

const char *sx_build_version(void) {
    return SX_BUILD_VERSION;
}
