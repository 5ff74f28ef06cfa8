"""The peer whose part is played twice: against the server of a release when that is recorded, and
against the recording ever after. So a step may be added, but none may change what it sends."""

import json

from released_support import fact, read_json, token, world_facts

import syntity

#: Long enough for a first, a middle and a last part, on the wire and in storage.
LONG_TEXT = "Syntity " * 280_000


def event_fact(event):
    if event.kind == "message":
        return fact("message", event.peer, event.name, event.text)
    place = event.entity_id, event.number
    return fact("script error", event.peer, *place, event.error.status, event.text)


class Guest:
    def __init__(self, release, url):
        schemas = read_json(release / "schemas.json")
        # Without the range, a bad value gets as far as the server.
        del schemas[1]["properties"][0]["range"]
        engine = syntity.Engine(json.dumps(schemas))
        self.world = engine.create_world(events=["message", "script_error"])
        self.url = url
        self._seen = []

    def take(self, step):
        """Does its part of a step, by default a sync, and tells how its view has changed."""
        outcome = []
        try:
            getattr(self, step, self.world.sync)()
        except syntity.WaitTimeoutError:
            raise
        except syntity.Error as error:
            outcome = [fact("raised", error.status)]
        before, self._seen = self._seen, self.view()
        changes = [f"- {line}" for line in before if line not in self._seen]
        changes += [f"+ {line}" for line in self._seen if line not in before]
        return outcome + changes + [event_fact(each) for each in self.world.read_events()]

    def view(self):
        world, connection = self.world, self.world.connection
        facts = [fact("self", connection.peer, connection.role)]
        facts += sorted(fact("peer", p.id, p.name, p.user, p.role) for p in world.peers)
        held = [entity for entity in world.entities if entity.get_holder("Sampler")]
        facts += sorted(fact("holder", entity.id, entity.get_holder("Sampler")) for entity in held)
        return facts + world_facts(world)

    def sampler(self, name):
        return self.world.find_entity(name).get_component("Sampler")

    def join(self):
        self.world.connect(self.url, name="guest", token=token("grace", "write"))

    def claim_held(self):
        self.world.find_entity("Pedal").claim("Sampler")

    def claim_free(self):
        self.world.find_entity("Amp").claim("Sampler")

    def write(self):
        self.sampler("Amp").gain = 0.75
        self.world.post_message("tuned", {"pitch": 440})
        self.world.flush()

    def write_long(self):
        self.sampler("Spare").text = LONG_TEXT
        self.world.flush()

    def resume(self):
        self.world.wait_until(lambda: self.world.connection.state != "connected")
        self.world.wait_until(lambda: self.world.connection.state == "connected")

    def renew(self):
        self.world.set_token(token("grace", "admin"))
        self.world.wait_until(lambda: self.world.connection.role == "admin")

    def write_badly(self):
        self.sampler("Amp").gain = 2
        self.world.flush()

    def be_sent_away(self):
        self.world.set_token("no token")
        self.world.wait_until(lambda: self.world.connection.state != "connected")
        raise self.world.connection.error
