// The flock of samples/plugins as an entity script, in ES5, with no object made for a neighbour.
var SIDE = 16;
var MOST_PER_CELL = 8;
var SIGHT = 0.75;

function stepOf(coordinate) {
  return (coordinate / SIGHT + 4096) | 0;
}

function cellAt(x, y, z) {
  return ((x % SIDE) * SIDE + (y % SIDE)) * SIDE + (z % SIDE);
}

function pullOfNeighbours(first, self) {
  var x = 0;
  var y = 0;
  var z = 0;
  var seen = 0;
  var near, left, other, dx, dy, dz, squared, scale;
  for (near = 0; near < 27; near++) {
    other =
      first[
        cellAt(
          self.i - 1 + ((near / 9) | 0),
          self.j - 1 + (((near / 3) | 0) % 3),
          self.k - 1 + (near % 3)
        )
      ];
    for (left = MOST_PER_CELL; other && left; left--, other = other.next) {
      dx = other.x - self.x;
      dy = other.y - self.y;
      dz = other.z - self.z;
      squared = dx * dx + dy * dy + dz * dz;
      if (squared > 0 && squared < SIGHT * SIGHT) {
        scale = 2 - 0.5 / (squared + 0.01);
        x += dx * scale + (other.vx - self.vx) * 2;
        y += dy * scale + (other.vy - self.vy) * 2;
        z += dz * scale + (other.vz - self.vz) * 2;
        seen++;
      }
    }
  }
  return seen ? [x / seen, y / seen, z / seen] : [0, 0, 0];
}

function lengthOf(x, y, z) {
  return Math.sqrt(x * x + y * y + z * z);
}

function fly(first, self, number, row, dt) {
  var pull = pullOfNeighbours(first, self);
  var bits = ((number + 1) * 2654435761) >>> 0;
  var home = row.Bird.home;
  var distance = lengthOf(home[0] - self.x, home[1] - self.y, home[2] - self.z);
  var back = distance > row.Bird.range ? 4 / distance : 0;
  var x = self.vx + (pull[0] + (bits >>> 24) / 510 - 0.25 + (home[0] - self.x) * back) * dt;
  var y = self.vy + (pull[1] + ((bits >>> 16) & 255) / 510 - 0.25 + (home[1] - self.y) * back) * dt;
  var z = self.vz + (pull[2] + ((bits >>> 8) & 255) / 510 - 0.25 + (home[2] - self.z) * back) * dt;
  var speed = lengthOf(x, y, z);
  var scale = speed > 1e-6 ? Math.min(Math.max(speed, 0.8), 1.8) / speed : 1;
  row.Bird.velocity = [x * scale, y * scale, z * scale];
  row.Transform.position = [
    self.x + x * scale * dt,
    self.y + y * scale * dt,
    self.z + z * scale * dt,
  ];
}

function see(first, row) {
  var p = row.Transform.position;
  var v = row.Bird.velocity;
  var bird = {
    x: p[0],
    y: p[1],
    z: p[2],
    vx: v[0],
    vy: v[1],
    vz: v[2],
    i: stepOf(p[0]),
    j: stepOf(p[1]),
    k: stepOf(p[2]),
  };
  var cell = cellAt(bird.i, bird.j, bird.k);
  bird.next = first[cell];
  first[cell] = bird;
  return bird;
}

function flock(step) {
  var first = [];
  var birds = [];
  var index;
  for (index = 0; index < SIDE * SIDE * SIDE; index++) {
    first.push(null);
  }
  for (index = 0; index < step.rows.length; index++) {
    birds.push(see(first, step.rows[index]));
  }
  for (index = 0; index < birds.length; index++) {
    fly(first, birds[index], index, step.rows[index], step.dt);
  }
}

TheEntitySystem.addSystem(flock, { query: { write: ["Bird", "Transform"] } });
