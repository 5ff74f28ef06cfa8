"""What the built program offers, a line for each thing. A later version may only add lines."""

import base64
import copy
import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

from embedding import cmake_names
from released_support import ROOT, SPACE, read_json, serve, server_support, token, typed_support

import syntity
from syntity.testing import find_program

cli = server_support.cli
COMPILER = ["node", ROOT / "bindings/javascript/compiler/command.js"]


def status_of(*command, **options):
    return subprocess.run(
        command, capture_output=True, timeout=60, check=False, **options
    ).returncode


def members(value, path):
    """The paths in a JSON value, each with the kind of what is there."""
    if isinstance(value, dict):
        return {line for name in value for line in members(value[name], f"{path}.{name}")}
    if isinstance(value, list):
        return {line for item in value for line in members(item, f"{path}[]")}
    kinds = {bool: "boolean", int: "number", float: "number", str: "string", type(None): "null"}
    return {f"{path}: {kinds[type(value)]}"}


def commands(release):
    overview = cli("--help").stdout.partition("Commands:")[2].partition("Flags:")[0]
    for command in ["", *re.findall(r"^  (\w+)", overview, re.MULTILINE)]:
        text = cli(*command.split(), "--help").stdout
        for flag, value in re.findall(r"^  (--[\w-]+)( \S)?", text, re.MULTILINE):
            yield " ".join(["syntity", *command.split(), flag, *(["VALUE"] if value else [])])


def exit_statuses(release):
    program = [find_program()]
    for name, start, lines in [
        ("syntity", program, ["", "--version", "nonsense", "check", "check --nonsense"]),
        ("syntity", program, ["check schemas.json", "check scene.json", "check absent.json"]),
        ("syntity", program, ["run --schemas schemas.json scene.json --ticks 1 --strict"]),
        (
            "syntity",
            program,
            [f"diff {flag} spatial.json schemas.json" for flag in ("", "--strict")],
        ),
        ("syntity", program, ["gen --lang c --out absent --check schemas.json"]),
        ("syntity-script", COMPILER, ["", "--help", "absent.ts"]),
    ]:
        for line in lines:
            yield f"{name} {line} exits with {status_of(*start, *line.split(), cwd=release)}"


def default_folder(scratch):
    command = [find_program(), "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, cwd=scratch, stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        server.kill()
    [database] = scratch.rglob("spaces.db")
    return database.parent.relative_to(scratch)


def default_address(scratch):
    library = typed_support.BUILD / "tests/released/librefuse_bind.so"
    environment = os.environ | {"LD_PRELOAD": str(library)}
    return cli("serve", "--data", scratch / "data", env=environment, status=1).stdout


def make_token():
    environment = os.environ | {"SYNTITY_SECRET": server_support.SECRET}
    return cli("token", "--user", "ada", "--space", SPACE, env=environment).stdout.strip()


def claims_of(signed):
    return json.loads(base64.urlsafe_b64decode(signed.split(".")[1] + "=="))


def defaults(release):
    """What the commands do without a flag, which their help could misstate."""
    with tempfile.TemporaryDirectory() as scratch:
        yield f"syntity serve saves in {default_folder(Path(scratch))} by default"
        yield f"syntity serve listens on {default_address(Path(scratch))} by default"
    start = int(time.time())
    claims = claims_of(make_token())
    yield f"syntity token grants {claims['role']} by default"
    yield f"syntity token lasts {round((claims['exp'] - start) / 300) * 5} minutes by default"


def changed_schemas(release):
    """Gives the release's schemas after each of some changes."""
    original = read_json(release / "schemas.json")
    changes = [(None, "name", "Player"), (None, "typeId", 810), (None, "id", "com.example/Other")]
    changes += [(None, "replicate", False), (None, "scriptable", False), (None, "implements", [])]
    changes += [(0, "range", {"min": 0, "max": 0.5}), (0, "range", {"min": 0, "max": 2})]
    changes += [(2, "options", [{"name": "Vintage", "value": 0}, {"name": "Odd", "value": 2}])]
    changes += [(4, "type", "float"), (4, "name", "total"), (4, "key", 30)]
    changes += [(4, "defaultValue", 1), (4, "reserved", True), (5, "format", "uri")]
    for index, member, value in changes:
        schemas = copy.deepcopy(original)
        (schemas[1] if index is None else schemas[1]["properties"][index])[member] = value
        yield json.dumps(schemas)


def reports(release):
    yield from members(
        json.loads(cli("check", "--json", "-", input="{}", status=1).stdout), "check "
    )
    for schemas in changed_schemas(release):
        command = [find_program(), "diff", "--json", release / "schemas.json", "-"]
        done = subprocess.run(command, input=schemas, capture_output=True, text=True, check=False)
        report = json.loads(done.stdout)
        yield from members(report, "diff ")
        yield f"diff exits with {done.returncode} if breaking is {min(report['breaking'], 1)}"
        yield from (f"diff finds {each['code']}, {each['class']}" for each in report["changes"])


def act_for_watch(world):
    amp = world.find_entity("Amp")
    for action in [
        lambda: world.create_entity("New").add_component("Transform"),
        lambda: amp.set_property_at("Sampler.gain", 1),
        lambda: setattr(amp, "name", "Renamed"),
        lambda: setattr(amp, "parent", world.find_entity("New")),
        lambda: setattr(amp, "parent", None),
        lambda: amp.claim("Sampler"),
        lambda: world.post_message("hello", "all"),
        lambda: world.find_entity("New").destroy(),
    ]:
        action()
        world.flush()
        yield


def watched_events(release):
    with serve(release) as server:
        url, secret = server.url(SPACE), token("ada")
        cli("import", url, release / "sparse-scene.json", "--token", secret)
        with server_support.running("watch", url, "--token", secret) as watch:
            events = [json.loads(watch.stdout.readline())]

            def read_until(wanted):
                while (event := json.loads(watch.stdout.readline())).get("name") != wanted:
                    events.append(event)

            engine = syntity.Engine(release / "schemas.json")
            with engine.connect(url, token=secret, name="writer") as world:
                for _ in act_for_watch(world):
                    # Events tell net changes, so each is awaited before the next.
                    world.post_message("mark")
                    world.flush()
                    read_until("mark")
            events.append(json.loads(watch.stdout.readline()))
    for event in events:
        yield from members(event, f"watch {event['event']} ")


def routes(release):
    with serve(release) as server:
        for path in ("/", "/health", "/schemas", "/metrics"):
            for role in ("no", "read", "admin"):
                headers = (
                    {} if role == "no" else {"Authorization": f"Bearer {token('ada', role, '*')}"}
                )
                answer = server_support.fetch(server, path, **headers)
                kind = answer.getheader("Content-Type").partition(";")[0]
                yield f"GET {path} with {role} token: {answer.status} {kind}"
        yield from re.findall(r"^# TYPE (.*)", answer.text, re.MULTILINE)
        made = make_token()
        yield from members(claims_of(made), "token ")
        cli("export", server.url(SPACE), env=os.environ | {"SYNTITY_TOKEN": made})


def run_script(release, source):
    """The lines that a script logs in the sparse scene, at ten ticks a second."""
    scene = read_json(release / "sparse-scene.json")
    script = {"typeId": 13, "properties": [{"key": 1, "type": "string", "value": source}]}
    scene["entities"].append({"id": "f" * 32, "name": "Tour", "components": [script]})
    flags = ["--schemas", release / "schemas.json", "--ticks", 5, "--rate", 10, "--strict"]
    log = cli("run", "-", *flags, input=json.dumps(scene)).stderr
    return [line.partition("| ")[2] for line in log.splitlines()]


LIST_MEMBERS = """
function list(name, object, depth) {
  Object.getOwnPropertyNames(object).forEach(function (member) {
    var held = Object.getOwnPropertyDescriptor(object, member);
    var kind = held.get ? "accessor" : typeof held.value;
    console.log("|", name + member + ":", kind);
    if (depth && member !== "globalThis" && Object(held.value) === held.value) {
      list(name + member + ".", held.value, member === "prototype" ? 0 : depth - 1);
    }
  });
}
function listInherited(name, object) {
  for (var at = object; at && at !== Object.prototype; at = Object.getPrototypeOf(at)) {
    list(name, at, 0);
  }
}
list("", globalThis, 2);
listInherited("entity.", ThisEntity);
listInherited("component.", ThisEntity.addComponent("Transform"));
listInherited("system.", TheEntitySystem.addSystem(function () {}));
"""


def script_api(release):
    own = re.compile(r"list(Inherited)?[.:]|.*\.(length|name|fileName|constructor):(?! accessor)")
    return [line for line in run_script(release, LIST_MEMBERS) if not own.match(line)]


DECLARATIONS = {
    "c": r"\b(?:components|COMPONENTS)_\w+",
    "csharp": r"^ *(?:public|namespace) [^=({:\n]*?(\w+)(?= *[=({:\n])|^ +(\w+) = -?\d+,",
    "python": r"^class (\w+)|^ *(\w+) = ",
    "typescript": r"^export \w+ (\w+)|^ +(?:readonly )?(\w+)\??:",
    "script": r"^ *(?:interface|type) (\w+)|^ +(?:readonly )?(\w+)\(?\)?:.*;",
}


def names_generated_for(schemas):
    for language, pattern in DECLARATIONS.items():
        with tempfile.TemporaryDirectory() as folder:
            cli("gen", "--lang", language, "--out", folder, schemas)
            [file] = Path(folder).iterdir()
            for found in re.findall(pattern, file.read_text(encoding="utf-8"), re.MULTILINE):
                yield f"{file.name}: {''.join(found)}"


def generated_names(release):
    return names_generated_for(release / "schemas.json")


def awkward_names(release):
    """Names that clash, or that a language reserves, which the generator has to change."""
    return names_generated_for(release / "awkward.json")


LISTINGS = {
    "commands": [commands, exit_statuses, defaults],
    "outputs": [reports, watched_events],
    "http": [routes],
    "cmake": [cmake_names],
    "script-api": [script_api],
    "generated-names": [generated_names],
    "awkward-names": [awkward_names],
}


def listing(name, release):
    return sorted({" ".join(line.split()) for source in LISTINGS[name] for line in source(release)})
