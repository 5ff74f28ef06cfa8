// Waits for a server as a WebGL player does, with the binding compiled for one: a single thread,
// and frames. The Linux library stands in for the code that is linked into the player.
using System;
using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using Syntity;

NativeLibrary.SetDllImportResolver(
    typeof(World).Assembly, (name, _, _) => name == "__Internal" ? NativeLibrary.Load(args[0]) : IntPtr.Zero);
var frames = new Frames();
SynchronizationContext.SetSynchronizationContext(frames);

using var engine = new Engine();
using World world = engine.CreateWorld();
world.Flush();
frames.RunUntil(world.ConnectAsync(args[1]));
world.CreateEntity("Amp");
frames.RunUntil(world.FlushAsync());
try
{
    // Only an answer could end this wait, and the other end gives none.
    using World stuck = engine.Connect(args[2], timeout: Timeout.InfiniteTimeSpan);
}
catch (SyntityException error)
{
    Console.WriteLine($"{error.Status}: {error.Message}");
}

internal sealed class Frames : SynchronizationContext
{
    private readonly int _thread = Environment.CurrentManagedThreadId;
    private readonly ConcurrentQueue<Action> _posted = new();

    public override void Post(SendOrPostCallback callback, object? state)
    {
        if (Environment.CurrentManagedThreadId != _thread)
        {
            Environment.FailFast("WebGL has no other thread, nor timers that run on one.");
        }

        _posted.Enqueue(() => callback(state));
    }

    public void RunUntil(Task task)
    {
        while (!task.IsCompleted)
        {
            for (int left = _posted.Count; left > 0 && _posted.TryDequeue(out Action? work); left--)
            {
                work();
            }

            Thread.Sleep(5);
        }

        task.GetAwaiter().GetResult();
    }
}
