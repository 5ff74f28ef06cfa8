//! The interface itself.

#[link(wasm_import_module = "syntity_v1")]
extern "C" {
    pub fn add_system(
        name: *const u8,
        name_length: usize,
        stage: *const u8,
        stage_length: usize,
        priority: i32,
        tag: usize,
    ) -> u32;
    pub fn add_query(system: u32, order: u32) -> u32;
    pub fn add_term(query: u32, term: u32, name: *const u8, length: usize) -> u32;
    pub fn next_chunk(query: u32) -> usize;
    pub fn read_entities(query: u32, out: *mut u64, count: usize) -> u32;
    pub fn read_column(
        query: u32,
        name: *const u8,
        length: usize,
        kind: u32,
        out: *mut u8,
        count: usize,
    ) -> u32;
    pub fn write_column(
        query: u32,
        name: *const u8,
        length: usize,
        kind: u32,
        values: *const u8,
        count: usize,
    ) -> u32;
    pub fn this_entity(out: *mut u64) -> u32;
    pub fn create_entity(
        name: *const u8,
        length: usize,
        parent: u64,
        lifetime: u32,
        out: *mut u64,
    ) -> u32;
    pub fn destroy_entity(entity: u64) -> u32;
    pub fn ensure_component(entity: u64, name: *const u8, length: usize) -> u32;
    pub fn remove_component(entity: u64, name: *const u8, length: usize) -> u32;
    pub fn set_value(
        entity: u64,
        name: *const u8,
        length: usize,
        kind: u32,
        value: *const u8,
        size: usize,
    ) -> u32;
    pub fn post_message(
        entity: u64,
        recipient: u32,
        name: *const u8,
        name_length: usize,
        text: *const u8,
        text_length: usize,
    ) -> u32;
    pub fn log_line(text: *const u8, length: usize) -> u32;
    pub fn fail(text: *const u8, length: usize) -> u32;
}
