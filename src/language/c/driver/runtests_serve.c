/* The entry point of C's function cases. The linker's --wrap puts these in place of the real ones. */
#include <stdlib.h>
#include <unistd.h>

#include "runtests_wire.h"

int __wrap_main(void) {
    runtests_serve();
    return 0;
}

/* C has no exceptions, so giving up on purpose is what counts as raising. */
void __wrap_abort(void) {
    runtests_fail("raised", "it aborted (SIGABRT)", "");
    _exit(0);
}

void __wrap___assert_fail(const char *condition) {
    runtests_fail("raised", "it aborted (SIGABRT) on a failed assertion", condition);
    _exit(0);
}
