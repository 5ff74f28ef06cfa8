#include <stdatomic.h>

#include "base/common.h"
#include "syntity/allocator.h"

#if defined(_WIN32)
#include <windows.h>
#elif !defined(__EMSCRIPTEN__)
#include <sys/mman.h>
#include <unistd.h>
#endif
#if defined(__GLIBC__)
#include <malloc.h>
#endif

// NOLINTBEGIN(*-non-const-global-variables): memory outlives any one engine or world.
static syn_allocator supplied;
static atomic_bool has_allocated;
// NOLINTEND(*-non-const-global-variables)

syn_status syn_set_allocator(const syn_allocator *allocator) {
    syn_allocator given = {.size = sizeof given};
    if (!syn_sized_read(&given, sizeof given, allocator) || !given.allocate || !given.reallocate ||
        !given.release) {
        return SYN_ERR_ARGUMENT;
    }
    if (atomic_load(&has_allocated)) {
        return SYN_ERR_STATE;
    }
    supplied = given;
    return SYN_OK;
}

/* Reads first, so that threads do not fight over the cache line. */
static void note_allocation(void) {
    if (!atomic_load_explicit(&has_allocated, memory_order_relaxed)) {
        atomic_store(&has_allocated, true);
    }
}

void *syn_malloc(size_t size) {
    note_allocation();
    size += size == 0;
    return supplied.allocate ? supplied.allocate(supplied.user, size) : malloc(size);
}

void *syn_calloc(size_t count, size_t size) {
    if (size && count > SIZE_MAX / size) {
        return NULL;
    }
    if (!supplied.allocate) {
        note_allocation();
        return calloc(count * size + (count * size == 0), 1);
    }
    void *memory = syn_malloc(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *syn_realloc(void *memory, size_t size) {
    if (!memory) {
        return syn_malloc(size);
    }
    size += size == 0;
    return supplied.allocate ? supplied.reallocate(supplied.user, memory, size)
                             : realloc(memory, size);
}

void syn_free(void *memory) {
    if (!supplied.allocate) {
        free(memory);
    } else if (memory) {
        supplied.release(supplied.user, memory);
    }
}

/* A page that is given back reads as it was or as zeros, depending on the system. */
static void give_back_pages(uint8_t *start, size_t size) {
#if defined(__EMSCRIPTEN__)
    /* WebAssembly's memory only grows. */
    (void)start;
    (void)size;
#else
#if defined(_WIN32)
    size_t page = 4096;
#else
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
#endif
    size_t skipped = (page - (uintptr_t)start % page) % page;
    if (size < skipped + page) {
        return;
    }
    size = (size - skipped) / page * page;
#if defined(_WIN32)
    (void)VirtualAlloc(start + skipped, size, MEM_RESET, PAGE_READWRITE);
#elif defined(__APPLE__)
    (void)madvise(start + skipped, size, MADV_FREE);
#else
    (void)madvise(start + skipped, size, MADV_DONTNEED);
#endif
#endif
}

void syn_discard(void *items, size_t start, size_t count, size_t item_size) {
    if (items) {
        uint8_t *first = memset((uint8_t *)items + start * item_size, 0, count * item_size);
        /* The pages of a host's allocator are its own affair. */
        give_back_pages(first, supplied.allocate ? 0 : count * item_size);
    }
}

void *syn_grow(void *memory, size_t used, size_t size) {
#if !defined(__EMSCRIPTEN__)
    enum { LARGE_BYTES = 64 << 20, STEP_BYTES = 4 << 20 };
    if (used >= LARGE_BYTES && !supplied.allocate) {
        uint8_t *moved = malloc(size);
        for (size_t done = 0; moved && done < used; done += STEP_BYTES) {
            size_t step = used - done < STEP_BYTES ? used - done : STEP_BYTES;
            memcpy(moved + done, (uint8_t *)memory + done, step);
            give_back_pages((uint8_t *)memory + done, step);
        }
        free(moved ? memory : NULL);
        return moved;
    }
#endif
    (void)used;
    return syn_realloc(memory, size);
}

void syn_return_freed_memory(void) {
#if defined(__GLIBC__)
    if (!supplied.allocate) {
        (void)malloc_trim(0);
    }
#endif
}
