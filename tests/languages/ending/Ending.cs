// Makes twelve large entities in the space at args[0], and ends as args[1] says, with no Dispose.
using Syntity;

World world = new Engine().Connect(args[0], new ConnectOptions { RunScripts = false });
for (int index = 0; index < 12; index++)
{
    world.CreateEntity().AddComponent("Script")["scriptSource"] = new string(' ', 1 << 20);
}

if (args[1] == "exit")
{
    Environment.Exit(3);
}
else if (args[1] == "throw")
{
    throw new InvalidOperationException("unhandled");
}
