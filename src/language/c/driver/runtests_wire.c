/* Reads a request into C's types, and writes them as a reply.
   Students define their own strlen, memcpy or read, so this file calls none of that family.
   What it does take from the library is listed in own_names.rs. */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtests_wire.h"

enum { REPLY = 3, REQUEST = 5, SIZE_BITS = 63 };

static char *request, *reply;
static const char *next, *expected_shape, *first_argument;
static size_t reply_length, reply_room, last_length, running;

/* Arguments and results stay reachable from here, so a leak checker blames only the student's own. */
static void **kept;
static size_t kept_count;

static void *grown(void *block, size_t size) {
    block = realloc(block, size);
    if (!block && size) {
        static const char message[] = "s6;memorys13;out of memory";
        syscall(SYS_write, REPLY, message, sizeof message - 1);
        _exit(0);
    }
    return block;
}

static void *keep(const void *block) {
    if ((kept_count & (kept_count + 1)) == 0) kept = grown(kept, 2 * (kept_count + 1) * sizeof *kept);
    return kept[kept_count++] = (void *)block;
}

/* Reads a tag and its header. */
struct header {
    char tag, negative, too_large;
    uint64_t number;
};

static struct header header(const char **at) {
    struct header found = {*(*at)++, 0, 0, 0};
    unsigned base = found.tag == 'd' ? 16 : 10;
    for (char c; (c = *(*at)++) != ';';) {
        if (c == '-') {
            found.negative = 1;
        } else {
            found.too_large |= __builtin_mul_overflow(found.number, base, &found.number);
            found.too_large |= __builtin_add_overflow(found.number, c <= '9' ? c - '0' : c - 'a' + 10, &found.number);
        }
    }
    return found;
}

static void skip(const char **at) {
    struct header found = header(at);
    if (found.tag == 's') *at += found.number;
    for (uint64_t i = 0; found.tag == 'l' && i < found.number; i++) skip(at);
}

void runtests_serve(void) {
    size_t length = 0, room = 0;
    for (long got = 1; got > 0; length += got > 0 ? got : 0) {
        if (length == room) request = grown(request, room = 2 * room + 4096);
        got = syscall(SYS_read, REQUEST, request + length, room - length);
    }
    syscall(SYS_close, REQUEST);
    next = request;
    running = header(&next).number;
    expected_shape = next;
    for (int i = 0; i < 3; i++) skip(&next); /* The shape, the name and the in-place mode. */
    header(&next);
    first_argument = next;
    runtests_stubs[running]();
}

void runtests_mismatch(void) {
    runtests_fail("missing", "", "");
    _exit(0);
}

void runtests_no_return(size_t stub) {
    if (stub != running) return;
    runtests_fail("failed", "", "a function reached its end without returning a value");
    _exit(0);
}

char runtests_peek(void) { return *next; }

size_t runtests_take_count(void) { return last_length = header(&next).number; }

const char *runtests_take_text(size_t *length) {
    if (*next != 's') runtests_mismatch();
    *length = header(&next).number;
    next += *length;
    return next - *length;
}

static size_t size_of(int kind, int depth) {
    return depth ? sizeof(void *) : kind == RUNTESTS_BOOL ? 1 : kind & SIZE_BITS;
}

union real {
    uint64_t bits;
    double value;
};

static void store(void *slot, int kind, struct header from) {
    int family = kind & ~SIZE_BITS, size = size_of(kind, 0);
    if (family == RUNTESTS_REAL && (from.tag == 'd' || from.tag == 'i')) {
        long double real = from.negative ? -(long double)from.number : from.number;
        if (from.tag == 'd') real = (union real){from.number}.value;
        if (size == sizeof(float)) *(float *)slot = real;
        else if (size == sizeof(double)) *(double *)slot = real;
        else *(long double *)slot = real;
        return;
    }
    int truth = from.tag == 't' || from.tag == 'f';
    if (truth) from.number = from.tag == 't';
    if (kind == RUNTESTS_OTHER || family == RUNTESTS_REAL || from.too_large) runtests_mismatch();
    if (!truth && (kind == RUNTESTS_BOOL || (from.tag != 'i' && from.tag != 'c'))) runtests_mismatch();
    uint64_t most = UINT64_MAX >> (64 - 8 * size);
    if (family == RUNTESTS_UNSIGNED && from.negative) runtests_mismatch();
    if (family != RUNTESTS_UNSIGNED && from.tag == 'i') most = most / 2 + from.negative;
    if (from.number > most) runtests_mismatch();
    uint64_t bits = from.negative ? -from.number : from.number;
    if (size == 1) *(uint8_t *)slot = bits;
    else if (size == 2) *(uint16_t *)slot = bits;
    else if (size == 4) *(uint32_t *)slot = bits;
    else *(uint64_t *)slot = bits;
}

static char *zeroed(size_t size) {
    char *block = keep(grown(NULL, size));
    for (size_t i = 0; i < size; i++) block[i] = 0;
    return block;
}

void runtests_take(void *slot, int kind, int depth) {
    const char *room = next == first_argument && *expected_shape == 'i' ? expected_shape : NULL;
    struct header found = header(&next);
    char *block = NULL;
    if (depth == 0) {
        store(slot, kind, found);
        return;
    } else if (found.tag == 's' && depth == 1 && size_of(kind, 0) == 1) {
        block = zeroed((room ? header(&room) : found).number + 1);
        for (size_t i = 0; i < found.number; i++) block[i] = *next++;
    } else if (found.tag == 'l' && kind != RUNTESTS_OTHER) {
        size_t size = size_of(kind, depth - 1);
        block = keep(grown(NULL, found.number * size));
        for (size_t i = 0; i < found.number; i++) runtests_take(block + i * size, kind, depth - 1);
    } else if (found.tag != 'n') {
        runtests_mismatch();
    }
    *(void **)slot = block;
    last_length = found.number;
}

void *runtests_take_grid(void *slot, int kind, size_t width) {
    struct header found = header(&next);
    if (found.tag != 'l') runtests_mismatch();
    size_t size = size_of(kind, 0);
    char *grid = zeroed(found.number * width * size), **rows = (char **)zeroed(found.number * sizeof *rows);
    for (size_t i = 0; i < found.number; i++) {
        char *row, is_text = *next == 's';
        runtests_take(&row, kind, 1);
        if (last_length + is_text > width) runtests_mismatch();
        rows[i] = grid + i * width * size;
        for (size_t at = 0; at < last_length * size; at++) rows[i][at] = row[at];
    }
    *(char ***)slot = rows;
    last_length = found.number;
    return grid;
}

void runtests_take_length(void *slot, int kind) {
    if (kind >= RUNTESTS_REAL) runtests_mismatch();
    store(slot, kind, (struct header){'i', 0, 0, last_length});
}

static void put(const char *bytes, size_t length) {
    if (reply_room - reply_length < length) reply = grown(reply, reply_room = 2 * reply_room + length + 256);
    for (size_t i = 0; i < length; i++) reply[reply_length++] = bytes[i];
}

static void put_header(char tag, int negative, uint64_t number) {
    char text[24], *end = text + sizeof text, *at = end;
    unsigned base = tag == 'd' ? 16 : 10;
    *--at = ';';
    if (tag != 'n' && tag != 't' && tag != 'f') {
        do *--at = "0123456789abcdef"[number % base];
        while ((number /= base) || (tag == 'd' && end - at <= 16));
    }
    if (negative) *--at = '-';
    *--at = tag;
    put(at, end - at);
}

static size_t length_of(const char *text) {
    size_t length = 0;
    while (text[length]) length++;
    return length;
}

void runtests_give_count(char tag, size_t count) { put_header(tag, 0, count); }

void runtests_give_text(const char *text, size_t length) {
    put_header('s', 0, length);
    put(text, length);
}

/* The shortest decimal that names the float, so that 0.1f is 0.1. */
static double widened(float narrow) {
    char text[32];
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, narrow);
        if (strtof(text, NULL) == narrow) return strtod(text, NULL);
    }
    return narrow;
}

static int64_t load(const void *slot, int kind) {
    int is_signed = (kind & ~SIZE_BITS) != RUNTESTS_UNSIGNED;
    switch (size_of(kind, 0)) {
    case 1: return is_signed ? *(const int8_t *)slot : (int64_t)*(const uint8_t *)slot;
    case 2: return is_signed ? *(const int16_t *)slot : (int64_t)*(const uint16_t *)slot;
    case 4: return is_signed ? *(const int32_t *)slot : (int64_t)*(const uint32_t *)slot;
    default: return *(const int64_t *)slot;
    }
}

static void give_scalar(const void *slot, int kind) {
    int family = kind & ~SIZE_BITS, size = size_of(kind, 0);
    if (kind == RUNTESTS_OTHER) runtests_mismatch();
    if (family == RUNTESTS_REAL) {
        union real real;
        if (size == sizeof(float)) real.value = widened(*(const float *)slot);
        else real.value = size == sizeof(double) ? *(const double *)slot : *(const long double *)slot;
        put_header('d', 0, real.bits);
        return;
    }
    int64_t number = load(slot, kind);
    if (kind == RUNTESTS_BOOL) put_header(number ? 't' : 'f', 0, 0);
    else if (family == RUNTESTS_CHAR) put_header('c', 0, (uint8_t)number);
    else if (family == RUNTESTS_SIGNED && number < 0) put_header('i', 1, -(uint64_t)number);
    else put_header('i', 0, number);
}

static void give_shaped(const void *slot, int kind, int lists, int text, const char **shape) {
    const char *block = lists || text ? keep(*(const char *const *)slot) : NULL;
    if (lists == 0) {
        if (shape) skip(shape);
        if (!text) give_scalar(slot, kind);
        else if (size_of(kind, 0) != 1) runtests_mismatch();
        else if (block) runtests_give_text(block, length_of(block));
        else put_header('n', 0, 0);
        return;
    }
    const char *inner = *shape;
    struct header wanted = header(&inner);
    skip(shape);
    /* A null pointer is the usual way to return no elements. */
    if (!block && (wanted.tag != 'l' || wanted.number)) {
        put_header('n', 0, 0);
        return;
    }
    put_header('l', 0, wanted.number);
    for (size_t i = 0; i < wanted.number; i++)
        give_shaped(block + i * size_of(kind, lists - 1 + text), kind, lists - 1, text, &inner);
}

void runtests_give(const void *slot, int kind, int lists, int text, int in_place) {
    const char *shape = in_place ? first_argument : expected_shape;
    give_shaped(slot, kind, lists, text, lists ? &shape : NULL);
}

void runtests_give_counted(const void *slot, int kind, int text, const void *length, int length_kind) {
    if (length_kind < RUNTESTS_SIGNED || length_kind >= RUNTESTS_REAL) runtests_mismatch();
    const char *block = keep(*(const char *const *)slot);
    int64_t count = load(length, length_kind);
    if (count < 0 || (count && !block)) {
        static const char fault[] = "o26;<a list with a bad length>";
        put(fault, sizeof fault - 1);
        return;
    }
    put_header('l', 0, count);
    for (int64_t i = 0; i < count; i++) give_shaped(block + i * size_of(kind, text), kind, 0, text, NULL);
}

void runtests_begin(void) { runtests_give_text("value", 5); }

void runtests_send(void) {
    fflush(stdout);
    long sent = 0;
    for (size_t at = 0; at < reply_length && sent >= 0; at += sent)
        sent = syscall(SYS_write, REPLY, reply + at, reply_length - at);
}

void runtests_fail(const char *tag, const char *name, const char *detail) {
    size_t separator = *name && *detail ? 2 : 0;
    reply_length = 0;
    runtests_give_text(tag, length_of(tag));
    put_header('s', 0, length_of(name) + separator + length_of(detail));
    put(name, length_of(name));
    put(": ", separator);
    put(detail, length_of(detail));
    runtests_send();
}
