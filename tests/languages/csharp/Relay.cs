// The C# leg of test_relay.py: Relay URL SCHEMA
using System.Numerics;
using System.Text;
using Syntity;

using var engine = new Engine(Schema.FromFile(args[1]));
using World world = await engine.ConnectAsync(args[0]);
Entity copies = world.CreateEntity("C# 🎸");

foreach (EntityComponent row in world.FindEntity("C 🎸")!.Value.Components)
{
    long count = row.GetInt("count");
    float amount = row.GetFloat("amount");
    Vector3 offset = row.GetVector3("offset");
    string label = row.GetString("label");
    Dictionary<string, string> tags = row.GetMap("tags");

    float[] floats = [amount, offset.X, offset.Y, offset.Z];
    string[] texts = [label, .. tags.Keys, .. tags.Values];
    Console.WriteLine($"{count} {string.Join(' ', floats.Select(Bits))} {string.Join(' ', texts.Select(Bytes))}");

    EntityComponent copy = copies.AddComponent("Everything");
    copy.SetInt("count", count);
    copy.SetFloat("amount", amount);
    copy.SetVector3("offset", offset);
    copy.SetString("label", label);
    copy.SetMap("tags", tags);
    try
    {
        copy.SetString("label", "\ud83c");
        throw new InvalidOperationException("A lone surrogate was accepted.");
    }
    catch (SyntityException error) when (error.Status == Status.Value)
    {
        // The session carries on.
    }
}

await world.FlushAsync();

static string Bits(float number) => BitConverter.SingleToUInt32Bits(number).ToString("x8");

static string Bytes(string text) => Convert.ToHexString(Encoding.UTF8.GetBytes(text)).ToLowerInvariant();
