//! Moves every entity that has a Bird and a Transform.
mod components;
mod steering;

use components::{bird, transform};
use steering::Sky;
use syntity_guest::{System, Term};

fn setup() {
    let system = System::new("flock", "update", 0);
    let mut birds = system.query(&[Term::Write(bird::NAME), Term::Write(transform::NAME)]);
    system.run(move |dt| {
        // One walk sees where all the birds are, and the next moves them.
        let mut sky = Sky::new();
        while let Some(chunk) = birds.next_chunk() {
            let velocities = chunk.read(bird::VELOCITY);
            for (position, velocity) in chunk.read(transform::POSITION).iter().zip(velocities) {
                sky.add(*position, velocity);
            }
        }
        let mut number = 0;
        while let Some(chunk) = birds.next_chunk() {
            let mut positions = chunk.read(transform::POSITION);
            let mut velocities = chunk.read(bird::VELOCITY);
            let (homes, ranges) = (chunk.read(bird::HOME), chunk.read(bird::RANGE));
            for row in 0..chunk.rows {
                let (position, velocity) = (&mut positions[row], &mut velocities[row]);
                sky.fly(
                    number,
                    position,
                    velocity,
                    homes[row],
                    ranges[row],
                    dt as f32,
                );
                number += 1;
            }
            chunk.write(transform::POSITION, &positions);
            chunk.write(bird::VELOCITY, &velocities);
        }
    });
}

syntity_guest::setup!(setup);
