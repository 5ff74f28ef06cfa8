/* The components of one type: a row each, and a column for each property.
 *
 * Rows never move. A handle therefore names its row directly, removal costs the same for any number
 * of columns, and a hidden component can come back under its old handle. Freed rows are reused
 * before the pool grows, which keeps it dense. Only the functions in edit.h change rows.
 */
#ifndef SYN_WORLD_POOL_H
#define SYN_WORLD_POOL_H

#include "base/array.h"
#include "base/blob.h"
#include "schema/validate.h"
#include "world/bitset.h"

/* A handle is a stamp of 28 bits, a kind of 12 (a pool's index, or one of these) and a row of 24.
 */
enum { SYN_KIND_QUERY = 0xFFD, SYN_KIND_SYSTEM = 0xFFE, SYN_KIND_ENTITY = 0xFFF };
#define SYN_MAX_ROWS 0xFFFFFFU
#define SYN_NO_POOL 0xFFFFU

/** Set in the stamp of whatever is hidden or free, so that no handle matches it. */
#define SYN_HIDDEN 0x80000000U

/** A row is retired after this many uses, so that a stamp never comes round again. */
#define SYN_STAMP_USES (1U << 20)

static inline uint64_t syn_handle(uint32_t stamp, uint32_t kind, uint32_t row) {
    return (uint64_t)(stamp & ~SYN_HIDDEN) << 36 | (uint64_t)kind << 24 | row;
}
static inline uint32_t syn_handle_stamp(uint64_t handle) {
    return (uint32_t)(handle >> 36);
}
static inline uint32_t syn_handle_kind(uint64_t handle) {
    return (uint32_t)(handle >> 24) & 0xFFF;
}
static inline uint32_t syn_handle_row(uint64_t handle) {
    return (uint32_t)handle & SYN_MAX_ROWS;
}

/** Ends the handles of a hidden row or slot, and says whether it may be used again. */
static inline bool syn_stamp_advance(uint32_t *stamp, uint32_t first_stamp) {
    return (++*stamp & ~SYN_HIDDEN) - first_stamp < SYN_STAMP_USES;
}

/* Flags of rows and of entities. */
enum {
    SYN_FLAG_FREE = 1,
    SYN_FLAG_FRESH = 2,    /**< Allocated in the open edit. */
    SYN_FLAG_APPEARED = 4, /**< Scratch of publishing. */
    /* A change set's. */
    SYN_FLAG_PINNED = 8,       /**< The set has hidden it, so it is not to be freed. */
    SYN_FLAG_MADE_BY_SET = 16, /**< The set has created or added it. */
    SYN_FLAG_TOUCHED = 32,     /**< Scratch of syn_change_set_touches. */
    SYN_FLAG_FOLLOWS_PARENT =
        64 /**< A local entity that reverting showed: it goes if its parent does. */
};

/** Components of types that do not replicate are numbered from here, apart from shared ones. */
#define SYN_FIRST_LOCAL_NUMBER 32768U
#define SYN_MAX_NUMBER 65535U

/** A row's `small_id` when its id is in `wide_ids`. */
#define SYN_WIDE_ID 255U

/** One stored value. Unused bytes are zero. */
typedef union syn_cell {
    uint64_t words[2];
    bool boolean;
    int64_t integer;
    float lanes[4];
    syn_blob *blob;
} syn_cell;

/** The rows changed since watchers were last told. */
typedef struct syn_changes {
    syn_bitset rows;
    struct syn_pool *pool;
    uint32_t index;           /**< A column's, or the pool's `known_count` for additions. */
    struct syn_changes *next; /**< In the world's list of those that are not empty. */
} syn_changes;

/** A property that the schema has, or an extra one: a key and a type that only the data has. */
typedef struct syn_column {
    uint8_t *data;
    syn_value_type type;
    uint32_t cell_size;
    float lowest; /**< A float between these two is valid; the validator judges any other. */
    float highest;
    bool is_blob; /**< Like `cell_size`, from the type's descriptor. */
    syn_changes changes;
    const syn_property *property; /**< NULL for an extra column. */
    uint32_t *marks; /**< A change set's: for each row, where its last change may be. */
    uint32_t mark_count;
    uint8_t *present; /**< Of an extra column: whether each row has a value. */
    syn_cell default_cell;
    uint32_t key;
    uint32_t index;
    /** A known column that is out of use, since the data has another type for its key. Scenes and
     * operations leave it out. */
    bool shadowed;
} syn_column;

typedef struct syn_row {
    uint32_t stamp;
    unsigned entity : 24;
    unsigned small_id : 8;
    unsigned
        next_row : 24; /**< The entity's next component, hidden ones too; or the next free row. */
    unsigned flags : 8;
    uint16_t next_pool;
    uint16_t number;
} syn_row;

typedef struct syn_pool {
    syn_row *rows;
    uint32_t row_count; /**< Rows ever used. */
    uint32_t key_count;
    syn_column **by_key;   /**< The known columns with keys below `key_count`, or NULL. */
    uint64_t *generations; /**< Like `wide_ids` and `names`, NULL until first needed. */
    uint64_t *wide_ids;
    syn_blob **names;
    SYN_ARRAY(syn_column *) columns; /**< The known ones by key, then the extra ones. */
    uint32_t known_count;
    uint32_t capacity;
    uint32_t free_row; /**< SYN_MAX_ROWS for none. */
    uint32_t visible_count;
    uint32_t index;
    bool replicate;
    bool has_blobs; /**< Whether freeing a row has anything to release. */
    syn_type_id type_id;
    const syn_type *type; /**< NULL if the engine does not know it. */
    uint64_t version;     /**< Grows whenever a row shows or hides. */
    uint64_t removals;    /**< Grows when an edit ends with a component gone. */
    syn_changes additions;
    SYN_ARRAY(struct syn_watch *) watches;
} syn_pool;

/** A component, whether visible or hidden. A NULL pool is none. */
typedef struct syn_ref {
    syn_pool *pool;
    uint32_t row;
} syn_ref;

static inline syn_row *syn_row_of(syn_ref component) {
    return &component.pool->rows[component.row];
}

static inline bool syn_ref_visible(syn_ref component) {
    return !(syn_row_of(component)->stamp & SYN_HIDDEN);
}

static inline syn_component syn_ref_handle(syn_ref component) {
    return syn_handle(syn_row_of(component)->stamp, component.pool->index, component.row);
}

/** With its entity and its type, this identifies a component in every world. Below 2^49. */
static inline uint64_t syn_ref_id(syn_ref component) {
    uint32_t small_id = syn_row_of(component)->small_id;
    return small_id == SYN_WIDE_ID ? component.pool->wide_ids[component.row] : small_id;
}

static inline syn_blob *syn_ref_name(syn_ref component) {
    return component.pool->names ? component.pool->names[component.row] : NULL;
}

static inline bool syn_column_has(const syn_column *column, uint32_t row) {
    return column->property || column->present[row];
}

static inline uint8_t *syn_column_at(const syn_column *column, uint32_t row) {
    return column->data + (size_t)row * column->cell_size;
}

/** A memcpy of one cell that the compiler can turn into moves. */
static inline void syn_copy_cell(void *to, const void *from, uint32_t cell_size) {
    if (cell_size == 4) {
        memcpy(to, from, 4);
    } else if (cell_size == 12) {
        memcpy(to, from, 12);
    } else if (cell_size == 8) {
        memcpy(to, from, 8);
    } else if (cell_size == 16) {
        memcpy(to, from, 16);
    } else {
        memcpy(to, from, 1);
    }
}

/** Borrows a row's value. */
static inline syn_cell syn_column_cell(const syn_column *column, uint32_t row) {
    syn_cell cell = {0};
    syn_copy_cell(&cell, syn_column_at(column, row), column->cell_size);
    return cell;
}

/** A view of `cell`, whose text lives as long as its blob. */
static inline syn_value syn_cell_value(syn_value_type type, syn_cell cell) {
    syn_value value = {.type = type};
    if (syn_is_blob_type(type)) {
        value.as.text = syn_blob_text(cell.blob);
        value.count = cell.blob ? cell.blob->count : 0;
    } else {
        memcpy(&value.as, &cell, sizeof cell);
    }
    return value;
}

/** A view of a row's value. */
static inline syn_value syn_column_value(const syn_column *column, uint32_t row) {
    return syn_cell_value(column->type, syn_column_cell(column, row));
}

/** Floats compare by their bits, so 0 and -0 differ. */
static inline bool syn_cell_equal(const syn_column *column, syn_cell left, syn_cell right) {
    if (column->is_blob) {
        return left.blob == right.blob ||
               syn_text_equal(syn_blob_text(left.blob), syn_blob_text(right.blob));
    }
    return left.words[0] == right.words[0] && left.words[1] == right.words[1];
}

/** Whether a cell has exactly this value, which is of the column's type. */
bool syn_cell_holds(const syn_column *column, syn_cell cell, const syn_value *value);

/** The general case of syn_cell_create. */
syn_status syn_cell_create_blob(const syn_value *value, syn_cell *out_cell, syn_error *error);

/** Copies a well-formed value of the column's type into a zeroed cell. The caller owns the blob's
 * reference. Sorting may still refuse the value. */
static inline syn_status syn_cell_create(const syn_column *column, const syn_value *value,
                                         syn_cell *out_cell, syn_error *error) {
    if (column->is_blob) {
        return syn_cell_create_blob(value, out_cell, error);
    }
    syn_copy_cell(out_cell, &value->as, column->cell_size);
    return SYN_OK;
}

/** Whether the pool's type is, or implements, `wanted`. */
static inline bool syn_pool_matches(const syn_pool *pool, const syn_type *wanted) {
    return pool->type == wanted ||
           (wanted->is_interface && pool->type && syn_schema_matches(pool->type, wanted));
}

/** The known column of `key`, or NULL. */
syn_column *syn_pool_known_column(const syn_pool *pool, uint32_t key);

/** The known or extra column of this key and type, or NULL. */
syn_column *syn_pool_find_column(const syn_pool *pool, uint32_t key, syn_value_type type);

/* For the world's own use. Those that can fail give false or NULL when out of memory. */

syn_pool *syn_pool_create(uint32_t index, syn_type_id type_id, const syn_type *type);
void syn_pool_destroy(syn_pool *pool);
syn_column *syn_pool_add_extra_column(syn_pool *pool, uint32_t key, syn_value_type type);

bool syn_pool_grow(syn_pool *pool);

/** Makes sure that the next syn_pool_take_row has a row to give. */
static inline bool syn_pool_reserve_row(syn_pool *pool) {
    return pool->free_row != SYN_MAX_ROWS || syn_pool_grow(pool);
}

/** Gives a hidden row with default values. New rows start at `first_stamp`. */
uint32_t syn_pool_take_row(syn_pool *pool, uint32_t first_stamp);

/** Releases a row's text and ends its handles for good. */
void syn_pool_free_row(syn_pool *pool, uint32_t row, uint32_t first_stamp);

/** Stores `cell` and takes over its reference. The caller owns that of the value it replaces. */
static inline void syn_column_store(syn_column *column, uint32_t row, syn_cell cell, bool present) {
    syn_copy_cell(syn_column_at(column, row), &cell, column->cell_size);
    if (!column->property) {
        column->present[row] = present;
    }
}

#endif
