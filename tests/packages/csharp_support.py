"""What the tests of the Unity and NuGet packages share. Their README's example is the main job."""

import re

from package_support import SCHEMA, run


def dotnet(*words, cwd, **environment):
    return run("dotnet", *words, cwd=cwd, DOTNET_NOLOGO=1, **environment)


def example(readme, language):
    return re.search(rf"^```{language}\n(.*?)^```", readme, re.DOTALL | re.MULTILINE)[1]


def job_source(readme):
    """The example, but for the address, which it reads from the file url.txt."""
    source = example(readme, "csharp")
    address = '"ws://127.0.0.1:7420/studio"'
    assert address in source
    return source.replace(address, 'System.IO.File.ReadAllText("url.txt")')


def check_job(start, folder, server):
    """`start` runs the compiled job in the folder, and gives its output, as this does."""
    (folder / "effects.json").write_text(SCHEMA.read_text())
    (folder / "url.txt").write_text(server.url)
    output = start()
    assert re.search(r"gain.*\b2\b", output), output

    (amp,) = server.saved_scene()["entities"]
    effect = next(each for each in amp["components"] if each["typeId"] == 808)
    values = {each["key"]: each["value"] for each in effect["properties"]}
    assert (amp["name"], values[0], values[1]) == ("Amp", 0.5, 0.75)
    return output
