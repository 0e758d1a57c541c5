/* Runs a staff main, and hands back the request's token if it returns 0. */
#define _GNU_SOURCE
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { REPLY = 3, REQUEST = 5 };

int __real_main(int count, char **arguments, char **environment);

static char token[64];
static long token_length, first_process;

/* Ahead of the student's constructors, which could otherwise read the token. */
__attribute__((constructor(101))) static void take_token(void) {
    token_length = syscall(SYS_read, REQUEST, token, sizeof token);
    syscall(SYS_close, REQUEST);
    first_process = syscall(SYS_getpid);
}

/* Calls of exit in the staff's own file come here too. The build chooses the name. */
void STAFF_EXIT(int status) {
    if (status == 0 && syscall(SYS_getpid) == first_process) syscall(SYS_write, REPLY, token, token_length);
    exit(status);
}

int __wrap_main(int count, char **arguments, char **environment) {
    STAFF_EXIT(__real_main(count, arguments, environment));
    return 0;
}
