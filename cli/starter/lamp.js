// An entity script. It runs in a sandbox that speaks ES5, on one of the peers of a space.
const lamp = ThisEntity.ensureComponent("Lamp");

/** @type {Syntity.Callback} */
function fadeIn(_message, params) {
  if (lamp.on && lamp.glow < 1) {
    lamp.glow = Math.min(1, lamp.glow + JSON.parse(params).deltaTimeMS / 1000);
    if (lamp.glow === 1) {
      console.log(ThisEntity.name, "is lit");
    }
  }
}

ThisEntity.subscribeToMessage("entityTick", fadeIn);
