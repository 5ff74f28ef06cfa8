using System.Collections.Concurrent;

namespace Syntity.Tests;

/// <summary>Stands in for Unity's main thread, which runs what was posted to it once a frame.</summary>
internal sealed class MainLoop : SynchronizationContext
{
    private readonly ConcurrentQueue<(SendOrPostCallback Callback, object? State)> _posted = new();

    /// <summary>Runs frames on a thread of its own until the program ends.</summary>
    public static Task Run(Func<Task> program) => OnOwnThread(() =>
    {
        var loop = new MainLoop();
        SetSynchronizationContext(loop);
        Task running = program();
        while (!running.IsCompleted)
        {
            loop.RunPosted();
            Thread.Sleep(1);
        }

        running.GetAwaiter().GetResult();
    });

    public override void Post(SendOrPostCallback d, object? state) => _posted.Enqueue((d, state));

    private void RunPosted()
    {
        for (int left = _posted.Count; left > 0 && _posted.TryDequeue(out var work); left--)
        {
            work.Callback(work.State);
        }
    }
}
