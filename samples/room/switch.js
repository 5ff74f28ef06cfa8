// The button's entity script. It runs in a sandbox, on the server or on a peer that the server picks.
function toggle() {
  const button = ThisEntity.getLightSwitchComponents()[0];
  const light = TheEntitySystem.getEntityById(button.lamp).getLightSourceComponents()[0];
  light.enabled = !light.enabled;
  button.presses += 1;
}

// A call takes effect once or fails with a reason, even if its runner changes meanwhile.
ThisEntity.onCall("press", toggle);
