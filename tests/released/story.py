"""The session that a release records: real clients, a real server, and a tap between them."""

import contextlib
import select
import socket
import threading
import time

from guest import Guest
from released_support import SPACE, decoder, loopback, serve, server_support, token, world_facts
from wire import HELLO, Entry, read_message, without_features

import syntity

#: A snapshot follows the long text, a stalled guest falls behind, and sessions are soon forgotten.
SERVER_FLAGS = ["--min-log", "65536", "--max-backlog", "4000000", "--retention", "1"]


class Tap(loopback.Listener):
    """Notes each message before it passes it on, so that causes come before their effects.

    It keeps both ends to version 1 with no features, which is what every release speaks.
    """

    def __init__(self, server):
        self._server = server
        self._guest_link = None
        self.step = ""
        self.entries = []
        self.guest_reads = threading.Event()
        self.guest_reads.set()
        super().__init__(self._relay)
        self.url = f"ws://127.0.0.1:{self.port}/{SPACE}"

    def cut_guest(self):
        self.entries.append(Entry(self.step, "guest", "cut", b""))
        self._guest_link.shutdown(socket.SHUT_RDWR)

    def _relay(self, peer):
        with socket.create_connection(("127.0.0.1", self._server.port)) as upstream:
            upstream.sendall(loopback.read_head(peer))
            peer.sendall(loopback.read_head(upstream))
            name = ""
            while True:
                source = select.select([peer, upstream], [], [])[0][0]
                if name == "guest":
                    self._guest_link = peer
                    self.guest_reads.wait()
                data = read_message(source)
                if data[0] == HELLO:
                    data = without_features(data)
                    name = decoder.Reader(data[1:]).fields(decoder.PLAIN_MESSAGES[HELLO])[-1]
                is_up = source is peer
                self.entries.append(Entry(self.step, name, "up" if is_up else "down", data))
                (upstream if is_up else peer).sendall(loopback.frame(data, masked=is_up))


class Host:
    """An admin. Each public method is its part of the step of that name."""

    def __init__(self, release, tap):
        self._release = release
        self._tap = tap
        self.world = syntity.Engine(release / "schemas.json").create_world()

    def _command(self, name, *words):
        server_support.cli(name, self._tap.url, *words, "--token", token("root", space="*"))
        self.world.sync()
        self.world.wait_until(lambda: all(peer.name != name for peer in self.world.peers))

    def _run_scripts(self):
        for _ in range(3):
            self.world.tick(0.1)
            self.world.flush()

    def join(self):
        self.world.connect(self._tap.url, name="host", token=token("ada"), run_scripts=True)
        self.world.load_json(self._release / "sparse-scene.json")
        self.world.create_entity("Gone with the restore")

    def restore(self):
        files = [self._release / name for name in ("sparse-scene.json", "schemas.json")]
        self._command("import", files[0], "--replace", "--schemas", files[1])

    def build(self):
        world = self.world
        stage = world.find_entity("Stage")
        world.find_entity("Amp").clone().name = "Spare"
        pedal = world.ensure_entity("pedal", parent=stage)
        pedal.name = "Pedal"
        pedal.ensure_component("Sampler", "fuzz", voice="loud")
        pedal.claim("Sampler")
        avatar = world.create_entity("Avatar", lifetime="session")
        avatar.add_component("Sampler")
        world.create_entity("Cup", parent=avatar)
        door = world.create_entity("Door", parent=stage)
        door.add_component("Sampler")
        script = (self._release / "door.es5.js").read_text(encoding="utf-8")
        door.add_component("Script", scriptSource=script)
        self._chairs = world.create_entities(5, ["Transform"])
        self._run_scripts()

    def talk(self):
        self.world.post_message("hello", "everyone")
        self.world.post_message("psst", {"to": "guest"}, to=2)
        self.world.find_entity("Door").post_message("knock", {"times": 2})
        self.world.find_entity("Door").post_message("kick")  # Its script throws.
        self._run_scripts()

    def flood(self):
        sampler = self.world.find_entity("Avatar").get_component("Sampler")
        self._tap.guest_reads.clear()
        for text in [*(letter * 1_000_000 for letter in "abcdefghijklmnop"), "quiet"]:
            sampler.text = text
            self.world.flush()
        self._tap.guest_reads.set()

    def edit(self):
        world = self.world
        self._chairs.write("Transform.position", [(index, 0, 0.5) for index in range(5)])
        world.flush()
        spare, pedal, door = map(world.find_entity, ("Spare", "Pedal", "Door"))
        spare.children[0].destroy()
        spare.get_components("Sampler")[1].remove()
        spare.parent = None
        door.parent = spare
        world.find_entity("Cup").name = "Mug"
        with world.transaction():
            bench = world.create_entity("Bench", parent=pedal)
            bench.add_component("Sampler", "left", tags={"wood": "oak"}, pan=(1, 2), isOn=False)
            bench.add_component("Transform", rotation=(0, 1, 0, 0))
        pedal.get_component("Sampler").set_properties(count=-3, text="held")
        pedal.transfer("Sampler", 2)
        door.assign("Transform", 2)
        bench.claim("Sampler")
        bench.release("Sampler")

    def purge(self):
        self._command("purge", 901, "--key", 2)
        time.sleep(2.5)

    def resume(self):
        self._tap.cut_guest()

    def finish(self):
        self._command("export", "--schemas", self._release / "schemas.json")
        self.world.find_entity("Mug").add_component("Transform", scale=(2, 2, 2))


STEPS = [
    "join",
    "restore",
    "build",
    "claim_held",
    "claim_free",
    "write",
    "talk",
    "write_long",
    "flood",
    "edit",
    "purge",
    "resume",
    "renew",
    "write_badly",
    "be_sent_away",
]


def tell(release, *arguments, data=None):
    """Plays the story, and kills the server at its end.

    Gives the traffic, what the guest saw after each step, and the facts of the host's last view.
    """
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(serve(release, *SERVER_FLAGS, *arguments, data=data))
        tap = stack.enter_context(Tap(server))
        host, guest = Host(release, tap), Guest(release, tap.url)
        stack.callback(host.world.close)
        stack.callback(guest.world.close)
        views = {}
        for tap.step in STEPS:
            if hasattr(host, tap.step):
                getattr(host, tap.step)()
                host.world.flush()
            views[tap.step] = guest.take(tap.step)
            host.world.sync()
        tap.step = "finish"
        host.finish()
        host.world.flush()
        entries = list(tap.entries)
        server.kill()
        return entries, views, world_facts(host.world)
