// A hundred lines in today's JavaScript, as an author would write them. The benchmark compiles this.
import * as CSP from "CSP";

const SPEED = 1.5;
const PAUSE_MS = 20;
const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const distance = (from, to) => Math.hypot(...from.map((lane, index) => lane - to[index]));
const mix = (from, to, part) => from.map((lane, index) => lane + (to[index] - lane) * part);

class Route {
  #stops;
  #next = 0;

  constructor(...stops) {
    this.#stops = stops;
  }

  get target() {
    return this.#stops[this.#next];
  }

  get length() {
    let total = 0;
    for (const [index, { position }] of this.#stops.entries()) {
      total += distance(position, this.#stops.at(index - 1).position);
    }
    return total;
  }

  advance() {
    this.#next = (this.#next + 1) % this.#stops.length;
  }
}

class Guard {
  visits = new Map();
  greeted = new Set();
  isResting = false;

  constructor(entity, route, { speed = SPEED, reach = 2 } = {}) {
    this.entity = entity;
    this.route = route;
    this.options = { speed, reach };
  }

  move(dt) {
    const { position, name } = this.route.target;
    const left = distance(this.entity.position, position);
    const step = this.options.speed * dt;
    if (left > step) {
      this.entity.position = mix(this.entity.position, position, step / left);
      return;
    }
    this.visits.set(name, (this.visits.get(name) ?? 0) + 1);
    this.rest().catch((error) => CSP.Log(`cannot rest: ${error.message}`));
  }

  async rest() {
    this.isResting = true;
    try {
      await wait(this.route.target.pause ?? PAUSE_MS);
      this.route.advance();
    } finally {
      this.isResting = false;
    }
  }

  greet(visitors) {
    const near = visitors.filter(
      ({ position }) => distance(position, this.entity.position) < this.options.reach,
    );
    for (const visitor of near.filter(({ id }) => !this.greeted.has(id))) {
      this.greeted.add(visitor.id);
      visitor.postMessage("greeting", { ...this.report(), to: visitor.owner?.toUpperCase() });
    }
  }

  report() {
    const visits = [...this.visits].map(([name, count]) => `${name} ${count}`);
    return { visits, greeted: this.greeted.size };
  }
}

const route = new Route(
  { name: "gate", position: [0, 0, 0] },
  { name: "well", position: [3, 0, 4], pause: 500 },
  { name: "tower", position: [3, 0, 0] },
);
const guard = new Guard(ThisEntity, route, { reach: 3 });

globalThis.onTick = (_message, _params, dt) => {
  if (!guard.isResting) {
    guard.move(dt);
  }
  guard.greet(TheEntitySystem.getAvatars());
};

ThisEntity.subscribeToMessage("entityTick", "onTick");
ThisEntity.onCall("report", () => guard.report());
CSP.Log(`the route is ${route.length} m long`);
