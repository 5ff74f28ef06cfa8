// The button's entity script. It runs in a sandbox on one peer, which the server picks.
ThisEntity.subscribeToMessage("entityClick", function toggle() {
  const button = ThisEntity.getLightSwitchComponents()[0];
  const light = TheEntitySystem.getEntityById(button.lamp).getLightSourceComponents()[0];
  light.enabled = !light.enabled;
  button.presses += 1;
});
