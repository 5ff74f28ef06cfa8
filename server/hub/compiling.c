/* Compiles a room's scripts, one after another. Each room has a thread of its own for as long as it
 * has such work, so a slow source holds up neither edits nor another space's scripts. */
#include "hub/room.h"
#include "script/compiler.h"
#include "system.h"

struct syn_room_compiler {
    syn_task task; /**< First, so that a task is its compiler. */
    room *owner;
    syn_workers *thread;
    bool is_busy; /**< The thread has what follows. */
    bool has_run;
    syn_compiler compiler;
    bool has_source; /**< Without one, the task frees the compiler, which takes a while too. */
    syn_buffer source;
    syn_digest digest;
    syn_compiled result;
    LIST_ENTRY(syn_room_compiler) in_hub;
};

static void run(syn_task *task) {
    syn_room_compiler *self = (syn_room_compiler *)task;
    if (!self->has_run) {
        self->has_run = true;
        syn_system_lower_priority();
    }
    if (self->has_source) {
        syn_text source = {(const char *)self->source.data, syn_short_length(&self->source)};
        self->result = syn_compile(&self->compiler, source);
    } else {
        syn_compiler_close(&self->compiler);
    }
}

static void hand_over(syn_room_compiler *self) {
    self->task = (syn_task){.run = run};
    self->is_busy = true;
    syn_workers_add(self->thread, &self->task);
    (void)syn_workers_hand_over(self->thread, false);
}

void syn_room_end_compiler(room *self) {
    syn_room_compiler *compiler = self->compiler;
    if (compiler) {
        atomic_store(&compiler->compiler.is_cancelled, true);
        syn_workers_stop(compiler->thread);
        syn_compiler_close(&compiler->compiler);
        syn_buffer_free(&compiler->source);
        LIST_REMOVE(compiler, in_hub);
        syn_free(compiler);
        self->compiler = NULL;
    }
}

/* Takes over `source`. */
static bool start(room *self, syn_buffer source, const syn_digest *digest) {
    syn_room_compiler *compiler = syn_calloc(1, sizeof *compiler);
    syn_error error;
    if (!compiler ||
        syn_workers_start_like(self->hub->workers, 1, &compiler->thread, &error) != SYN_OK) {
        syn_free(compiler);
        syn_buffer_free(&source);
        return false;
    }
    compiler->owner = self;
    compiler->has_source = true;
    compiler->source = source;
    compiler->digest = *digest;
    LIST_INSERT_HEAD(&self->hub->compilers, compiler, in_hub);
    self->compiler = compiler;
    hand_over(compiler);
    return true;
}

void syn_room_mind_compiler(room *self) {
    syn_room_compiler *compiler = self->compiler;
    bool is_open = self->state == ROOM_OPEN && !self->hub->stopping;
    if (compiler && compiler->is_busy) {
        atomic_store(&compiler->compiler.is_cancelled, self->hub->stopping);
        return;
    }
    if (compiler && compiler->has_source) {
        if (is_open) {
            syn_space_give_compiled(self->space, &compiler->digest, &compiler->result);
        }
        compiler->has_source =
            is_open && syn_space_take_source(self->space, &compiler->source, &compiler->digest);
        self->needs_turn = true;
        hand_over(compiler);
        return;
    }
    syn_room_end_compiler(self);
    syn_buffer source = {0};
    syn_digest digest;
    if (is_open && syn_space_take_source(self->space, &source, &digest) &&
        !start(self, source, &digest)) {
        syn_space_stop(self->space, SYN_ERR_MEMORY, "the server has no thread to compile scripts");
        self->needs_turn = true;
    }
}

void syn_hub_collect_compilers(syn_hub *hub) {
    syn_room_compiler *each = NULL;
    LIST_FOREACH(each, &hub->compilers, in_hub) {
        if (syn_workers_take_finished(each->thread)) {
            each->is_busy = false;
            syn_room_touch(each->owner);
        }
    }
}
