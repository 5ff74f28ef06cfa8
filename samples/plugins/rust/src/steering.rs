//! How a bird steers.
use syntity_guest::Vec3;

// Any number of birds fly, and the first MOST_SEEN are the ones that they see. The grid wraps.
const MOST_SEEN: usize = 16384;
const SIDE: usize = 16;
const MOST_PER_CELL: usize = 8;

// In metres, and metres a second. A cell is as wide as a bird sees.
const SIGHT: f32 = 0.75;
const SLOWEST: f32 = 0.8;
const FASTEST: f32 = 1.8;

const ZERO: Vec3 = [0.0; 3];

fn add_scaled(base: Vec3, other: Vec3, scale: f32) -> Vec3 {
    std::array::from_fn(|lane| base[lane] + other[lane] * scale)
}

fn squared_length([x, y, z]: Vec3) -> f32 {
    x * x + y * y + z * z
}

fn steps_of(position: Vec3) -> [usize; 3] {
    position.map(|coordinate| match coordinate / SIGHT + 4096.0 {
        step if step < 8192.0 => step as usize,
        _ => 0,
    })
}

fn cell_at([x, y, z]: [usize; 3]) -> usize {
    (x % SIDE * SIDE + y % SIDE) * SIDE + z % SIDE
}

/// Each bird leans its own way, so that those which start in one place part.
fn lean_of(number: u32) -> Vec3 {
    let bits = (number + 1).wrapping_mul(2654435761);
    [24, 16, 8].map(|shift| (bits >> shift & 255) as f32 / 255.0 - 0.5)
}

struct Seen {
    position: Vec3,
    velocity: Vec3,
    next: Option<usize>,
}

/// The birds as they were when the tick began, in a list for each cell.
pub struct Sky {
    birds: Vec<Seen>,
    first: Vec<Option<usize>>,
}

impl Sky {
    pub fn new() -> Self {
        Self {
            birds: Vec::new(),
            first: vec![None; SIDE * SIDE * SIDE],
        }
    }

    pub fn add(&mut self, position: Vec3, velocity: Vec3) {
        if self.birds.len() < MOST_SEEN {
            let next = self.first[cell_at(steps_of(position))].replace(self.birds.len());
            self.birds.push(Seen {
                position,
                velocity,
                next,
            });
        }
    }

    /// Towards its neighbours, away from the nearest, and along with them.
    fn pull_of_neighbours(&self, position: Vec3, velocity: Vec3) -> Vec3 {
        let (mut pull, mut seen) = (ZERO, 0.0);
        let [x, y, z] = steps_of(position).map(|step| step + SIDE - 1);
        for near in 0..27 {
            let first = self.first[cell_at([x + near / 9, y + near / 3 % 3, z + near % 3])];
            let links = std::iter::successors(first, |&link| self.birds[link].next);
            for other in links.take(MOST_PER_CELL).map(|link| &self.birds[link]) {
                let offset = add_scaled(other.position, position, -1.0);
                let squared = squared_length(offset);
                if squared > 0.0 && squared < SIGHT * SIGHT {
                    pull = add_scaled(pull, offset, 2.0 - 0.5 / (squared + 0.01));
                    pull = add_scaled(pull, add_scaled(other.velocity, velocity, -1.0), 2.0);
                    seen += 1.0;
                }
            }
        }
        add_scaled(ZERO, pull, if seen > 0.0 { 1.0 / seen } else { 0.0 })
    }

    pub fn fly(
        &self,
        number: u32,
        position: &mut Vec3,
        velocity: &mut Vec3,
        home: Vec3,
        range: f32,
        dt: f32,
    ) {
        let mut pull = add_scaled(
            self.pull_of_neighbours(*position, *velocity),
            lean_of(number),
            0.5,
        );
        let homeward = add_scaled(home, *position, -1.0);
        let distance = squared_length(homeward).sqrt();
        if distance > range {
            pull = add_scaled(pull, homeward, 4.0 / distance);
        }
        let wanted = add_scaled(*velocity, pull, dt);
        let speed = squared_length(wanted).sqrt();
        let scale = if speed > 1e-6 {
            speed.clamp(SLOWEST, FASTEST) / speed
        } else {
            1.0
        };
        *velocity = add_scaled(ZERO, wanted, scale);
        *position = add_scaled(*position, *velocity, dt);
    }
}
