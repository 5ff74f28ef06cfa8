// An entity script. It runs in a sandbox, on one of the peers of a space.
const lamp = ThisEntity.ensureComponent("Lamp");

/** @type {Syntity.TickCallback} */
function fadeIn(_message, _params, dt) {
  if (lamp.on && lamp.glow < 1) {
    lamp.glow = Math.min(1, lamp.glow + dt);
    if (lamp.glow === 1) {
      console.log(ThisEntity.name, "is lit");
    }
  }
}

ThisEntity.subscribeToMessage("entityTick", fadeIn);
