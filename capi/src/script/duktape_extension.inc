/* What the library needs of Duktape's insides. The build appends this to its copy of duktape.c. */

syn_meter *syn_duktape_meter(duk_hthread *thr) {
    return SYN_METER;
}

void *syn_duktape_this(duk_hthread *thr) {
    duk_tval *value = DUK_HTHREAD_THIS_PTR(thr);
    return DUK_TVAL_IS_OBJECT(value) ? DUK_TVAL_GET_OBJECT(value) : NULL;
}

bool syn_duktape_is_integer_array(duk_hthread *thr, int index) {
    duk_small_uint_t kind = duk_get_class_number(thr, index);
    return kind >= DUK_HOBJECT_CLASS_INT8ARRAY && kind <= DUK_HOBJECT_CLASS_UINT32ARRAY;
}

void syn_duktape_interrupt(duk_hthread *thr) {
    thr->interrupt_counter = 0;
}

void syn_duktape_drop_unreachable(duk_hthread *thr) {
    static const int unreachable[] = {DUK_BIDX_DUKTAPE, DUK_BIDX_THREAD_PROTOTYPE,
                                      DUK_BIDX_POINTER_PROTOTYPE, DUK_BIDX_NODEJS_BUFFER_PROTOTYPE};
    for (size_t index = 0; index < sizeof unreachable / sizeof *unreachable; index++) {
        duk_hobject *old = thr->builtins[unreachable[index]];
        thr->builtins[unreachable[index]] = thr->builtins[DUK_BIDX_OBJECT_PROTOTYPE];
        DUK_HOBJECT_INCREF(thr, thr->builtins[DUK_BIDX_OBJECT_PROTOTYPE]);
        DUK_HOBJECT_DECREF(thr, old);
    }
}

void syn_duktape_pin_strings(duk_hthread *lender) {
    for (duk_uint32_t index = 0; index < lender->heap->st_size; index++) {
        for (duk_hstring *string = lender->heap->strtable[index]; string;
             string = string->hdr.h_next) {
            DUK_HEAPHDR_SET_REFCOUNT(&string->hdr, UINT32_MAX / 2);
        }
    }
}

/* A borrower hashes as its lender does. */
static void *syn_seed_of(void *heap) {
    duk_hthread *lender = ((syn_meter *)((duk_heap *)heap)->heap_udata)->lender;
    return lender ? lender->heap : heap;
}

static duk_hstring *syn_borrow_string(void *heap, const duk_uint8_t *bytes, duk_uint32_t length,
                                      duk_uint32_t hash) {
    duk_hthread *lender = ((syn_meter *)((duk_heap *)heap)->heap_udata)->lender;
    duk_hstring *string = lender ? lender->heap->strtable[hash & lender->heap->st_mask] : NULL;
    while (string &&
           (DUK_HSTRING_GET_HASH(string) != hash || DUK_HSTRING_GET_BYTELEN(string) != length ||
            duk_memcmp_unsafe(bytes, DUK_HSTRING_GET_DATA(string), length) != 0)) {
        string = string->hdr.h_next;
    }
    return string;
}

static const char *syn_own_string(duk_hthread *thr, duk_hobject *object, duk_small_uint_t key) {
    duk_tval *value = duk_hobject_find_entry_tval_ptr_stridx(thr->heap, object, key);
    if (!value || !DUK_TVAL_IS_STRING(value)) {
        return "";
    }
    return (const char *)DUK_HSTRING_GET_DATA(DUK_TVAL_GET_STRING(value));
}

/* Only an Error carries a stack, and a script that is out of memory cannot make one. */
static void syn_record_throw(duk_hthread *thr) {
    syn_trace *trace = syn_meter_trace(SYN_METER);
    for (duk_activation *call = thr->callstack_curr; trace && call && trace->count < SYN_MAX_FRAMES;
         call = call->parent) {
        duk_hobject *function = DUK_ACT_GET_FUNC(call);
        if (!function || !DUK_HOBJECT_IS_COMPFUNC(function) ||
            strcmp(syn_own_string(thr, function, DUK_STRIDX_FILE_NAME), SYN_SOURCE_NAME) != 0) {
            continue;
        }
        duk_tval *lines =
            duk_hobject_find_entry_tval_ptr_stridx(thr->heap, function, DUK_STRIDX_INT_PC2LINE);
        if (lines && DUK_TVAL_IS_BUFFER(lines)) {
            trace->frames[trace->count].line = (uint32_t)duk__hobject_pc2line_query_raw(
                thr, (duk_hbuffer_fixed *)DUK_TVAL_GET_BUFFER(lines),
                duk_hthread_get_act_prev_pc(thr, call));
            snprintf(trace->frames[trace->count++].name, SYN_FRAME_NAME_BYTES, "%.*s",
                     SYN_FRAME_NAME_BYTES - 1, syn_own_string(thr, function, DUK_STRIDX_NAME));
        }
    }
}

static void syn_note_missing(duk_hthread *thr, void *value, duk_hstring *key, bool writing) {
    duk_tval *base = value;
    if (DUK_TVAL_IS_OBJECT(base) && !DUK_HOBJECT_HAS_EXTENSIBLE(DUK_TVAL_GET_OBJECT(base)) &&
        !DUK_HSTRING_HAS_SYMBOL(key)) {
        syn_script_missing(thr, DUK_TVAL_GET_OBJECT(base), (const char *)DUK_HSTRING_GET_DATA(key),
                           writing);
    }
}
