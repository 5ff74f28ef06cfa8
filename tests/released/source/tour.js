// Uses each argument and option of the script API, and logs what it gets.
var log = CSP.Log.bind(null, "|");
var amp = TheEntitySystem.getEntityByName("Amp");
var sampler = amp.getSamplerComponents()[0];

function attempt(action) {
  try {
    action();
  } catch (error) {
    log("refused:", error.name, error.status);
  }
}

function names(entities) {
  return entities.map(nameOf).sort().join();
}

function nameOf(entity) {
  return entity.name;
}

function hear(message, params) {
  log("heard", message, JSON.parse(params || "null"));
}

log(amp.id, amp.parentId, amp.parentEntity.name, amp.isAlive, amp.getChildren().length);
log(sampler.id, sampler.type, sampler.name, sampler.entity.name, "step" in sampler);
log(sampler.gain, sampler.mode, sampler.isOn, sampler.text.length, sampler.pan, sampler.tags);
log(amp.getComponents("Audible").length, amp.getComponent(808).id, amp.getComponents().length);
attempt(Reflect.get.bind(null, sampler, "count"));
attempt(Reflect.set.bind(null, sampler, "gain", 2));
attempt(Reflect.set.bind(null, sampler, "mode", 7));
attempt(Reflect.set.bind(null, sampler, "isOn", 1));

var made = TheEntitySystem.ensureEntity("tour/made", { parent: amp, lifetime: "persistent" });
made.position = [1, 2, 3];
amp.scale = [2, 2, 2];
log(made.id, made.globalPosition, made.globalRotation, made.globalScale, made.rotation);
made.removeParentEntity();
log(made.parentId, made.ensureComponent("Sampler", "a").id, made.addComponent(808, "b").name);
TheEntitySystem.createEntity("Ghost", { lifetime: "session" });
TheEntitySystem.createEntity("Scratch", { lifetime: "local" }).clone().destroy();
var part = { id: amp.id, name: "Part", components: [{ typeId: 808 }] };
var prefab = { format: "syntity-scene", version: 1, entities: [part] };
var copy = TheEntitySystem.instantiate(prefab, { parent: made, overrides: { "Sampler.gain": 1 } });
log(copy.getComponent("Sampler").gain, TheEntitySystem.getIndexOfEntity(copy.id) >= 0);
log(names(TheEntitySystem.getEntities()), names(TheEntitySystem.getObjects()));
log(names(TheEntitySystem.getAvatars()), names(TheEntitySystem.getRootHierarchyEntities()));
log(TheEntitySystem.getEntityById(amp.id).name);

ThisEntity.subscribeToMessage("entitiesLoaded", "hear");
ThisEntity.subscribeToMessage("knock", hear);
ThisEntity.subscribeToMessage("changed", hear);
ThisEntity.subscribeToMessage("entityTick", function once(message, params) {
  hear(message, params);
  ThisEntity.unsubscribeFromMessage("entityTick", once);
});
sampler.subscribeToPropertyChange("gain", "changed");
amp.subscribeToPropertyChange(sampler.id, 2, hear.bind(null, "mode", "1"));
sampler.gain = 0.5;
sampler.mode = 0;
sampler.invokeAction("play", { loud: true });
ThisEntity.postMessage("knock", { times: 1 }, "here");
ThisEntity.postMessage("knock", "2", "all");
ThisEntity.postMessage("knock", 3, "runner");
setTimeout(log, 150, "timeout");
clearInterval(setInterval(log, 1, "never"));
queueMicrotask(OKO.Log.bind(null, "|", "microtask"));

function run(step) {
  log("system", step.dt, step.rows.length, step.queries.moved.length, system.enabled);
  system.remove();
}

var system = TheEntitySystem.addSystem(run, {
  name: "tour",
  stage: "post_update",
  priority: 1,
  query: { write: ["Sampler"], optional: ["Transform"], parentsFirst: true },
  queries: { moved: { read: ["Transform"], without: [808], changed: ["Transform.position"] } },
});
