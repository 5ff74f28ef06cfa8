//! For writing a Syntity plug-in. Name a function in [`setup!`], and declare systems there.
//!
//! No function reports a failure. The host does, and the rest of that call into the module then
//! changes nothing and gets no more chunks. A panic stops the plug-in, with its message.

// The host checks every argument, and writes only as many values as it is told there is room for.
mod host;

use std::cell::RefCell;
use std::marker::PhantomData;

pub type Bool = bool;
pub type Int = i64;
pub type Float = f32;
pub type Double = f64;
pub type Vec2 = [f32; 2];
pub type Vec3 = [f32; 3];
pub type Vec4 = [f32; 4];

/// What a property may hold.
///
/// # Safety
/// The type's bytes must be those that the host has for `KIND`.
pub unsafe trait Value {
    const KIND: u32;
}

macro_rules! values {
    ($($type:ty = $kind:literal),*) => {
        $(unsafe impl Value for $type {
            const KIND: u32 = $kind;
        })*
    };
}

values!(
    Bool = 1,
    Int = 2,
    Float = 3,
    str = 4,
    Vec2 = 5,
    Vec3 = 6,
    Vec4 = 7,
    Double = 65536
);

/// A property with its type. `syntity gen --lang rust-guest` writes these.
pub struct Property<T: ?Sized> {
    /// Such as "Bird.velocity".
    pub name: &'static str,
    holds: PhantomData<fn(&T)>,
}

impl<T: ?Sized> Property<T> {
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            holds: PhantomData,
        }
    }
}

/// What a query asks of a type or an interface.
#[derive(Clone, Copy)]
pub enum Term<'a> {
    Read(&'a str),
    /// A system may change only these, except on entities that it has just made.
    Write(&'a str),
    /// An absent component reads as zeros.
    Optional(&'a str),
    Without(&'a str),
    /// Takes a type or a property.
    Changed(&'a str),
}

type Function = Box<dyn FnMut(f64)>;

thread_local! {
    static FUNCTIONS: RefCell<Vec<Function>> = RefCell::default();
}

/// A system, while it is being declared.
#[must_use = "a system does nothing until `run` gives it its function"]
pub struct System {
    handle: u32,
    tag: usize,
}

impl System {
    /// The stage is "init", which runs once, "pre_update", "update", "post_update" or the host's
    /// own. Within it the lowest priority runs first.
    pub fn new(name: &str, stage: &str, priority: i32) -> Self {
        let tag = FUNCTIONS.with_borrow_mut(|all| {
            all.push(Box::new(|_| ()));
            all.len() - 1
        });
        let handle = unsafe {
            host::add_system(
                name.as_ptr(),
                name.len(),
                stage.as_ptr(),
                stage.len(),
                priority,
                tag,
            )
        };
        Self { handle, tag }
    }

    pub fn query(&self, terms: &[Term]) -> Query {
        self.ordered_query(0, terms)
    }

    pub fn query_parents_first(&self, terms: &[Term]) -> Query {
        self.ordered_query(1, terms)
    }

    fn ordered_query(&self, order: u32, terms: &[Term]) -> Query {
        let query = unsafe { host::add_query(self.handle, order) };
        for term in terms {
            let (number, name) = match *term {
                Term::Read(name) => (0, name),
                Term::Write(name) => (1, name),
                Term::Optional(name) => (2, name),
                Term::Without(name) => (3, name),
                Term::Changed(name) => (4, name),
            };
            unsafe { host::add_term(query, number, name.as_ptr(), name.len()) };
        }
        Query(query)
    }

    /// Gives the system its function, which gets `dt` in seconds.
    pub fn run(self, function: impl FnMut(f64) + 'static) {
        FUNCTIONS.with_borrow_mut(|all| all[self.tag] = Box::new(function));
    }
}

pub struct Query(u32);

impl Query {
    /// Stores what was written to the last chunk, and gives the next. After `None`, the walk starts
    /// again.
    pub fn next_chunk(&mut self) -> Option<Chunk<'_>> {
        let rows = unsafe { host::next_chunk(self.0) };
        (rows > 0).then_some(Chunk { query: self, rows })
    }
}

/// Up to 512 rows of a query.
pub struct Chunk<'a> {
    query: &'a Query,
    pub rows: usize,
}

impl Chunk<'_> {
    pub fn entities(&self) -> Vec<Entity> {
        let mut handles = vec![0; self.rows];
        unsafe { host::read_entities(self.query.0, handles.as_mut_ptr(), self.rows) };
        handles.into_iter().map(Entity).collect()
    }

    pub fn read<T: Value + Copy + Default>(&self, Property { name, .. }: Property<T>) -> Vec<T> {
        let mut values = vec![T::default(); self.rows];
        let out = values.as_mut_ptr().cast();
        unsafe {
            host::read_column(
                self.query.0,
                name.as_ptr(),
                name.len(),
                T::KIND,
                out,
                self.rows,
            )
        };
        values
    }

    /// Takes one value for each row.
    pub fn write<T: Value>(&self, Property { name, .. }: Property<T>, values: &[T]) {
        let first = values.as_ptr().cast();
        unsafe {
            host::write_column(
                self.query.0,
                name.as_ptr(),
                name.len(),
                T::KIND,
                first,
                values.len(),
            )
        };
    }
}

#[derive(Clone, Copy)]
pub enum Lifetime {
    Persistent = 0,
    Session = 1,
    Local = 2,
}

#[derive(Clone, Copy)]
pub enum Recipient {
    Runner,
    All,
    Peer(u32),
}

/// Valid until the module is reloaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entity(u64);

impl Entity {
    /// The entity that has the Plugin.
    pub fn this() -> Self {
        let mut handle = 0;
        unsafe { host::this_entity(&mut handle) };
        Self(handle)
    }

    pub fn create(name: &str, parent: Option<Entity>, lifetime: Lifetime) -> Self {
        let (mut handle, parent) = (0, parent.map_or(0, |parent| parent.0));
        unsafe {
            host::create_entity(
                name.as_ptr(),
                name.len(),
                parent,
                lifetime as u32,
                &mut handle,
            )
        };
        Self(handle)
    }

    /// Its descendants go with it.
    pub fn destroy(self) {
        unsafe { host::destroy_entity(self.0) };
    }

    /// Adds a component with its default values, unless the entity has one of that type.
    pub fn ensure(self, type_name: &str) {
        unsafe { host::ensure_component(self.0, type_name.as_ptr(), type_name.len()) };
    }

    /// Removes the entity's first component of that type, if it has one.
    pub fn remove(self, type_name: &str) {
        unsafe { host::remove_component(self.0, type_name.as_ptr(), type_name.len()) };
    }

    /// Ensures the component, and writes one value. A string has at most 1,024 bytes.
    pub fn set<T: Value + ?Sized>(self, Property { name, .. }: Property<T>, value: &T) {
        let (first, size) = ((value as *const T).cast(), std::mem::size_of_val(value));
        unsafe { host::set_value(self.0, name.as_ptr(), name.len(), T::KIND, first, size) };
    }

    /// `text` is JSON by convention.
    pub fn post(self, recipient: Recipient, name: &str, text: &str) {
        let peer = match recipient {
            Recipient::Runner => 0,
            Recipient::All => u32::MAX,
            Recipient::Peer(peer) => peer,
        };
        unsafe {
            host::post_message(
                self.0,
                peer,
                name.as_ptr(),
                name.len(),
                text.as_ptr(),
                text.len(),
            )
        };
    }
}

/// Counts as a message, towards the limit.
pub fn log(text: &str) {
    unsafe { host::log_line(text.as_ptr(), text.len()) };
}

#[doc(hidden)]
pub fn start(setup: fn()) {
    std::panic::set_hook(Box::new(|panic| {
        let text = panic.to_string();
        unsafe { host::fail(text.as_ptr(), text.len()) };
    }));
    setup();
}

#[doc(hidden)]
pub fn run(tag: usize, dt: f64) {
    FUNCTIONS.with_borrow_mut(|all| all[tag](dt));
}

/// Names the function that the host calls once, when it loads the module.
#[macro_export]
macro_rules! setup {
    ($function:expr) => {
        #[no_mangle]
        extern "C" fn syntity_setup() {
            $crate::start($function);
        }

        #[no_mangle]
        extern "C" fn syntity_run(tag: usize, dt: f64) {
            $crate::run(tag, dt);
        }
    };
}
