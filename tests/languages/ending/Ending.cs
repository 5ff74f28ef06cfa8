// Edits the space at args[0], and ends as args[1] says. Given the server's process id, it kills that first.
using System.Diagnostics;
using Syntity;

World world = new Engine().Connect(args[0], new ConnectOptions { RunScripts = false, Reconnect = false });
if (args.Length > 2)
{
    Process.GetProcessById(int.Parse(args[2], System.Globalization.CultureInfo.InvariantCulture)).Kill();
}

for (int index = 0; index < 12; index++)
{
    world.CreateEntity().AddComponent("Script")["scriptSource"] = new string(' ', 1 << 20);
}

switch (args[1])
{
    case "exit":
        Environment.Exit(3);
        break;
    case "exit0":
        Environment.Exit(0);
        break;
    case "throw":
        throw new InvalidOperationException("unhandled");
    case "dispose":
        world.Dispose();
        break;
    case "handle":
        world.SaveFailed += _ => Console.Error.WriteLine("handled: may not be saved");
        break;
}

return 0;
