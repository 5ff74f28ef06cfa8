using System.Net;
using System.Net.Sockets;

namespace Syntity.Tests;

public class AwaitTests(Server server) : ServerTest(server)
{
    [Fact]
    public Task AConsoleProgramOnlyAwaits() => Task.Run(async () =>
    {
        using World alice = await Engine.ConnectAsync(Url);
        using World bob = await Engine.ConnectAsync(Url);
        Entity amp = alice.CreateEntity("Amp");
        await amp.ClaimAsync(808);
        await bob.SyncAsync();
        Entity his = bob.FindEntity("Amp")!.Value;
        await RefusedAsync(Status.Authority, () => his.ClaimAsync(808));
        await amp.TransferAsync(808, bob.Connection.Peer);
        Assert.Equal(bob.Connection.Peer, amp.GetHolder(808));
        await amp.AssignAsync(808, 0);
        Assert.Equal(0u, amp.GetHolder(808));
    }).WaitAsync(Patience);

    [Fact]
    public Task AWorldIsUsableWhileManyTasksAreOpen() => Task.Run(async () =>
    {
        World world = Join("Alice");
        var tasks = new List<Task>();
        for (int round = 0; round < 100; round++)
        {
            tasks.Add(world.CreateEntity().ClaimAsync("Transform"));
            tasks.Add(world.FlushAsync());
            world.Tick(0);
        }

        await Task.WhenAll(tasks);
        Assert.Equal(100, Join("Bob").Entities.Count(entity => entity.GetHolder("Transform") == world.Connection.Peer));
    }).WaitAsync(Patience);

    [Fact]
    public Task InAMainLoopTheWorldChangesOnlyBetweenFrames() => MainLoop.Run(async () =>
    {
        int mainThread = Environment.CurrentManagedThreadId;
        using World world = await Engine.ConnectAsync(Url);
        Task synced = world.SyncAsync();

        // All of this is one frame, in which the answer arrives and must be left waiting.
        AddAmp(Join("Bob"));
        Thread.Sleep(50);
        Assert.False(synced.IsCompleted);
        Assert.Empty(world.Entities);

        await synced;
        await world.SyncAsync();
        Assert.Single(world.Entities);
        Assert.Equal(mainThread, Environment.CurrentManagedThreadId);
    });

    [Fact]
    public Task TicksAloneCompleteATaskThatASystemStarted() => MainLoop.Run(() =>
    {
        // The loop never gets to run the timer, as in a browser, where there is none.
        World world = Join("Alice");
        Task? flushed = null;
        world.AddSystem(
            _ =>
            {
                world.CreateEntity("Amp");
                flushed = world.FlushAsync();
            },
            stage: Stages.Init);
        do
        {
            world.Tick(0);
            Thread.Sleep(1);
        }
        while (!flushed!.IsCompleted);

        Assert.NotNull(Join("Bob").FindEntity("Amp"));
        return flushed;
    });

    [Fact]
    public Task ACancelledFlushLeavesItsRefusalToTheNext() => MainLoop.Run(async () =>
    {
        World alice = Join("Alice");
        Entity amp = AddAmp(alice).Component.Entity;
        World bob = Join("Bob");
        amp.Claim(808);
        DistortionAudioEffect his = FindAmp(bob);
        his.Gain = 1;

        using var cancellation = new CancellationTokenSource();
        Task flushed = bob.FlushAsync(cancellation.Token);
        cancellation.Cancel();
        await Assert.ThrowsAsync<TaskCanceledException>(() => flushed);
        await RefusedAsync(Status.Authority, () => bob.FlushAsync());
    });

    [Fact]
    public Task DisconnectingFailsTheOpenTasks() => MainLoop.Run(async () =>
    {
        World world = Join("Alice");
        Task synced = world.SyncAsync();
        world.Disconnect();
        await RefusedAsync(Status.Network, () => synced);
    });

    [Fact]
    public async Task DisposalEndsBothKindsOfWaitOnAServerThatStalls()
    {
        using var stalled = new TcpListener(IPAddress.Loopback, 0);
        stalled.Start();
        string url = $"ws://{stalled.LocalEndpoint}/space";
        (World awaiting, World blocking) = (Engine.CreateWorld(), Engine.CreateWorld());
        Task[] waits = [awaiting.ConnectAsync(url), OnOwnThread(() => blocking.Connect(url, timeout: Timeout.InfiniteTimeSpan))];
        using Socket first = await stalled.AcceptSocketAsync().WaitAsync(Patience);
        using Socket second = await stalled.AcceptSocketAsync().WaitAsync(Patience);

        awaiting.Dispose();
        blocking.Dispose();
        await Assert.AllAsync(waits, wait => Assert.ThrowsAsync<ObjectDisposedException>(() => wait.WaitAsync(Patience)));
    }

    [Fact]
    public Task ABadAddressIsNamed() => RefusedAsync(Status.Argument, () => Engine.ConnectAsync("not a url"), "ws://");
}
