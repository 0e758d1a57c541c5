/* The part of the driver that C and C++ share: the request and the reply.
   It includes nothing, so that it adds no name to the student's file but its own. */
#pragma GCC system_header
#ifdef __cplusplus
extern "C" {
#endif

typedef __SIZE_TYPE__ runtests_size;

/* How a scalar is stored. Those from RUNTESTS_CHAR on are added to the scalar's size in bytes. */
enum runtests_kind {
    RUNTESTS_OTHER,
    RUNTESTS_BOOL,
    RUNTESTS_CHAR = 64,
    RUNTESTS_SIGNED = 128,
    RUNTESTS_UNSIGNED = 192,
    RUNTESTS_REAL = 256
};

/* Generated: a function for each of the student's that can be called. */
extern void (*const runtests_stubs[])(void);

/* Reads the request and closes it, then runs the stub that it names. */
void runtests_serve(void);

/* The tag of the next argument. */
char runtests_peek(void);
/* Reads the header of a list, a map or a null, and returns its count. */
runtests_size runtests_take_count(void);
const char *runtests_take_text(runtests_size *length);
/* Reads into `slot` a scalar behind `depth` pointers. A string is the last of the pointers. */
void runtests_take(void *slot, int kind, int depth);
/* Reads a list of lists or strings into one block of rows `width` wide, and returns the block.
   `slot` gets an array of pointers to the rows. */
void *runtests_take_grid(void *slot, int kind, runtests_size width);
/* Stores the length of the array that was read last. */
void runtests_take_length(void *slot, int kind);
/* Replies that the declared types cannot hold the case's values, and exits. */
void runtests_mismatch(void) __attribute__((noreturn));

/* Called where the function of this stub has no `return`. If that stub is running, it fails and exits. */
void runtests_no_return(runtests_size stub);

/* Starts a reply that holds a value. */
void runtests_begin(void);
void runtests_give_count(char tag, runtests_size count);
void runtests_give_text(const char *text, runtests_size length);
/* Writes a scalar or, if `text`, a string, inside `lists` arrays. The arrays are as long as the
   expected ones or, if `in_place`, as the first argument's. */
void runtests_give(const void *slot, int kind, int lists, int text, int in_place);
/* Writes an array whose length the function stored. */
void runtests_give_counted(const void *slot, int kind, int text, const void *length, int length_kind);
void runtests_send(void);
/* Sends a reply that holds a message. */
void runtests_fail(const char *tag, const char *name, const char *detail);

#ifdef __cplusplus
}
#else
/* Students write `#define int long long`, and the macro below is expanded after that. */
typedef int runtests_int;
typedef float runtests_float;
#define RUNTESTS_KIND(x) _Generic((x), \
    _Bool: RUNTESTS_BOOL, char: RUNTESTS_CHAR + 1, \
    signed char: RUNTESTS_SIGNED + 1, unsigned char: RUNTESTS_UNSIGNED + 1, \
    short: RUNTESTS_SIGNED + sizeof(x), unsigned short: RUNTESTS_UNSIGNED + sizeof(x), \
    runtests_int: RUNTESTS_SIGNED + sizeof(x), unsigned: RUNTESTS_UNSIGNED + sizeof(x), \
    long: RUNTESTS_SIGNED + sizeof(x), unsigned long: RUNTESTS_UNSIGNED + sizeof(x), \
    long long: RUNTESTS_SIGNED + sizeof(x), unsigned long long: RUNTESTS_UNSIGNED + sizeof(x), \
    runtests_float: RUNTESTS_REAL + sizeof(x), double: RUNTESTS_REAL + sizeof(x), \
    long double: RUNTESTS_REAL + sizeof(x), default: RUNTESTS_OTHER)
#endif
