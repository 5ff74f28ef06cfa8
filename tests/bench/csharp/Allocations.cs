// Prints the managed bytes that each kind of call allocates, as one JSON object.
using System.Numerics;
using System.Text.Json;
using Syntity;

const int Runs = 10_000;

using var engine = new Engine(Schema.FromFile("samples/effects.json"));
using World world = engine.CreateWorld();
Entity entity = world.CreateEntity("Amp");
EntityComponent transform = entity.AddComponent("Transform");
EntityComponent effect = entity.AddComponent("DistortionAudioEffect");
int rows = 0;
world.AddSystem(
    step =>
    {
        foreach (Row row in step.Rows)
        {
            rows += row.Get("DistortionAudioEffect").GetFloat("level") > 0 ? 1 : 0;
        }
    },
    new Query().Read("DistortionAudioEffect"));

var bytes = new Dictionary<string, double>
{
    ["get"] = BytesPerRun(_ => effect.GetFloat("gain") == 0.25f && transform.GetVector3("scale") == Vector3.One),
    ["set"] = BytesPerRun(run =>
    {
        effect["gain"] = run % 2;
        transform.SetVector3("position", new Vector3(run));
        return effect.GetFloat(0) == run % 2 && transform.GetVector3(0).X == run;
    }),
    ["tick"] = BytesPerRun(run =>
    {
        world.Tick(0.01);
        return rows == run;
    }),
};
world.RecordEvents();
bytes["events"] = BytesPerRun(run =>
{
    effect.SetFloat("level", run % 2);
    int read = 0;
    foreach (WorldEvent happened in world.ReadEvents())
    {
        read += happened.Component == effect ? 1 : 0;
    }

    return read == 1;
});
Require(BytesPerRun(_ => entity.Name == "Amp") > 0, "the measure does not see a string");
Console.WriteLine(JsonSerializer.Serialize(bytes));

// Runs count from 1. Buffers may grow in the first, which is left out.
static double BytesPerRun(Func<int, bool> work)
{
    bool isDone = work(1);
    long before = GC.GetAllocatedBytesForCurrentThread();
    for (int run = 2; run <= Runs + 1; run++)
    {
        isDone &= work(run);
    }

    long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
    Require(isDone, "the work was not done");
    return (double)allocated / Runs;
}

static void Require(bool condition, string otherwise)
{
    if (!condition)
    {
        throw new InvalidOperationException(otherwise);
    }
}
