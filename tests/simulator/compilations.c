/* Questions for the compiled forms of scripts. The stand-in for the compiler gives a source back,
 * so the marks of secrets.c show who is sent a form that they may not read. */
#include "client/state.h"
#include "simulator.h"
#include "space/state.h"

/* It goes by the server's world, as a peer could that had learned of a hidden script elsewhere. */
static void ask_about_any_script(simulation *run, const actor *who) {
    syn_world *world = run->rig.space->world;
    syn_pool *pool = syn_find_pool(world, SYN_SCRIPT);
    syn_ref script = {pool, draw(run, pool->row_count + 1)};
    if (script.row == pool->row_count || !syn_ref_visible(script)) {
        return;
    }
    syn_text source = syn_blob_text(syn_code_of(script));
    syn_compile_question question = {syn_sha256_of(source.data, source.length),
                                     syn_slot_id(&world->entities, syn_row_of(script)->entity),
                                     syn_ref_id(script)};
    (void)SYN_PUSH(who->peer->client->compiling.unsent, question);
}

static bool compile_next(simulation *run) {
    syn_buffer source = {0};
    syn_digest digest;
    bool has_source = syn_space_take_source(run->rig.space, &source, &digest);
    if (has_source) {
        syn_compiled compiled = {draw(run, 4) ? SYN_OK : SYN_ERR_SCRIPT, 1,
                                 syn_buffer_text(&source)};
        syn_space_give_compiled(run->rig.space, &digest, &compiled);
        run->totals->compilations++;
    }
    syn_buffer_free(&source);
    return has_source;
}

void use_compiler(simulation *run, const actor *who) {
    if (who->person == 0 && draw(run, 4)) {
        write_guarded_script(run, who);
    } else if (draw(run, 3)) {
        ask_about_any_script(run, who);
    } else {
        compile_next(run);
    }
}

void check_compilations_end(simulation *run) {
    while (compile_next(run)) {
    }
    const syn_link_list *links = &run->rig.space->links;
    for (uint32_t index = 0; index < links->count; index++) {
        rig_require(&run->rig, links->items[index]->compiling.count == 0,
                    "a question for a compiled script was never answered");
    }
}
