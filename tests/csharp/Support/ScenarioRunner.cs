using System.Text.Json;
using System.Text.Json.Nodes;
using static Syntity.Tests.ScenarioValues;

namespace Syntity.Tests;

/// <summary>Runs one scenario, in the format of tests/scenarios/README.md, through the public API.</summary>
internal sealed class ScenarioRunner : IDisposable
{
    private readonly Engine _engine = new(Schema.FromFile(Paths.TestSchema));
    private readonly Dictionary<string, object?> _byName = [];
    private readonly Dictionary<object, string> _firstNames = [];
    private readonly List<World> _worlds = [];
    private readonly List<object?> _systemsRun = [];

    public ScenarioRunner() => _byName["world"] = NewWorld();

    public void Dispose()
    {
        _worlds.ForEach(world => world.Dispose());
        _engine.Dispose();
    }

    public void Run(JsonNode? steps)
    {
        foreach (JsonNode? written in steps!.AsArray())
        {
            JsonObject step = Substitute(written)!.AsObject();
            if (step["error"] is JsonNode status)
            {
                var error = Record.Exception(() => Perform(step));
                Assert.True(
                    error is SyntityException refusal && SnakeCase(refusal.Status) == (string)status! &&
                    refusal.Message.Contains((string?)step["message"] ?? ""),
                    $"{step.ToJsonString()} gave {(error as SyntityException)?.Status} {error?.Message ?? "no error"}");
            }
            else
            {
                Verify(step, Perform(step));
            }
        }
    }

    private static string Name(JsonObject step) => step["name"] is JsonNode name ? Text(name) : "";

    private static TypeRef TypeOf(JsonNode? type) =>
        type!.GetValueKind() == JsonValueKind.Number ? (TypeRef)(ulong)type : Text(type);

    private static PropertyRef? PropertyOf(JsonObject step) => step["property"] is not JsonNode property
        ? default(PropertyRef?)
        : property.GetValueKind() == JsonValueKind.Number ? (PropertyRef)(int)property : Text(property);

    private static object? Done(Action action)
    {
        action();
        return null;
    }

    private static NotSupportedException Unknown(JsonObject step) => new($"Unknown operation: {step.ToJsonString()}");

    private static Query QueryOf(JsonNode description)
    {
        var query = new Query();
        foreach ((string term, JsonNode? names) in description.AsObject())
        {
            if (term == "parents_first")
            {
                query.ParentsFirst();
                continue;
            }

            foreach (string name in names!.AsArray().Select(Text))
            {
                _ = (term, name.Split('.')) switch
                {
                    ("read", _) => query.Read(name),
                    ("write", _) => query.Write(name),
                    ("optional", _) => query.Optional(name),
                    ("without", _) => query.Without(name),
                    ("changed", [string type, string property]) => query.Changed(type, property),
                    ("changed", _) => query.Changed(name),
                    _ => throw new NotSupportedException($"Unknown term: {term}"),
                };
            }
        }

        return query;
    }

    private World NewWorld()
    {
        World world = _engine.CreateWorld();
        world.RecordEvents();
        _worlds.Add(world);
        return world;
    }

    // Inner steps are left alone, since they may use names that are given later.
    private JsonNode? Substitute(JsonNode? node) => node switch
    {
        JsonObject members => new JsonObject(members.Select(member =>
            KeyValuePair.Create(member.Key, member.Key == "steps" ? member.Value!.DeepClone() : Substitute(member.Value)))),
        JsonArray items => new JsonArray(items.Select(Substitute).ToArray()),
        JsonValue value when value.TryGetValue(out string? text) && text.StartsWith('$') => (string)_byName[text[1..]]!,
        _ => node?.DeepClone(),
    };

    private void Verify(JsonObject step, object? result)
    {
        if ((string?)step["as"] is string name)
        {
            _byName[name] = result;
            if (result is Entity or EntityComponent)
            {
                _firstNames.TryAdd(result, name);
            }
        }

        if (step.TryGetPropertyValue("expect", out JsonNode? expected))
        {
            Assert.True(Matches(expected, Label(result)), $"{step.ToJsonString()} gave {Describe(Label(result))}");
        }
    }

    private object? Label(object? result) => result switch
    {
        Entity entity when entity == default => null,
        EntityComponent component when component == default => null,
        Entity or EntityComponent => _firstNames.GetValueOrDefault(result, "?"),
        _ => result,
    };

    private object?[] Labels<T>(IEnumerable<T> handles) => handles.Select(handle => Label(handle)).ToArray();

    private object?[] Sorted(IEnumerable<Entity> entities) =>
        Labels(entities).OrderBy(label => (string?)label, StringComparer.Ordinal).ToArray();

    private Entity? Parent(JsonObject step) => (string?)step["parent"] is string name ? (Entity?)_byName[name] : null;

    private object? Perform(JsonObject step)
    {
        string operation = (string)step["do"]!;
        return _byName[(string?)step["on"] ?? "world"] switch
        {
            _ when operation == "world" => NewWorld(),
            World world => Perform(world, operation, step),
            Entity entity => Perform(entity, operation, step),
            EntityComponent component => Perform(component, operation, step),
            _ => throw Unknown(step),
        };
    }

    private object? Perform(World world, string operation, JsonObject step) => operation switch
    {
        "create" => world.CreateEntity(Name(step), Parent(step), (bool?)step["local"] == true ? Lifetime.Local : Lifetime.Persistent),
        "ensure" => world.EnsureEntity(Name(step)),
        "find" => world.FindEntity(Name(step)),
        "entities" => Sorted(world.Entities),
        "save" => world.ToJson(),
        "load" => Done(() => world.LoadJson(Text(step["scene"]))),
        "instantiate" => world.Instantiate(Text(step["scene"]), Parent(step)),
        "events" => world.ReadEvents().Select(Members).ToArray<object?>(),
        "transaction" => Done(() => Transact(world, step)),
        "system" => AddSystem(world, step),
        "tick" => Tick(world),
        "needs_tick" => world.NeedsTick,
        _ => throw Unknown(step),
    };

    private object? Perform(Entity entity, string operation, JsonObject step) => operation switch
    {
        "id" => entity.Id.ToString(),
        "name" => entity.Name,
        "rename" => entity.Name = Name(step),
        "parent" => entity.Parent,
        "set_parent" => entity.Parent = Parent(step),
        "children" => Sorted(entity.Children),
        "pose" => Members(entity.GlobalPose),
        "clone" => entity.Clone(),
        "move" => entity.MoveTo((World)_byName[(string)step["to"]!]!),
        "destroy" => Done(entity.Destroy),
        "add" => entity.AddComponent(TypeOf(step["type"]), Name(step)),
        "ensure_component" => entity.EnsureComponent(TypeOf(step["type"]), Name(step)),
        "component" => entity.GetComponent(TypeOf(step["type"])),
        "components" => Labels(step["type"] is JsonNode type ? entity.GetComponents(TypeOf(type)) : entity.Components),
        "post" => Done(() => entity.PostMessage(Name(step), Text(step["text"]))),
        "alive" => entity.IsAlive,
        _ => throw Unknown(step),
    };

    private static object? Perform(EntityComponent component, string operation, JsonObject step) => operation switch
    {
        "get" => (object)component[PropertyOf(step)!.Value],
        "set" => Done(() => component[PropertyOf(step)!.Value] = Parse(step["value"]!)),
        "changed" => component.HasChanged(PropertyOf(step)),
        "touch" => Done(() => component.Touch(PropertyOf(step))),
        "action" => Done(() => component.InvokeAction(Name(step), Text(step["text"]))),
        "remove" => Done(component.Remove),
        "alive" => component.IsAlive,
        _ => throw Unknown(step),
    };

    private void Transact(World world, JsonObject step)
    {
        using Transaction transaction = world.BeginTransaction();
        Run(step["steps"]);
        if ((bool?)step["abort"] != true)
        {
            transaction.Commit();
        }
    }

    private WorldSystem AddSystem(World world, JsonObject step)
    {
        int runCount = 0;
        return world.AddSystem(
            running =>
            {
                IEnumerable<Entity> rows = running.Rows.Select(row => row.Entity);
                _systemsRun.Add((object?[])[Name(step), .. step["query"]!["parents_first"] == null ? Sorted(rows) : Labels(rows)]);
                Run(step["steps"]);
                runCount++;
                if (step["fails"] is JsonArray fails && fails.Any(run => (int)run! == runCount))
                {
                    throw new PlannedException();
                }
            },
            QueryOf(step["query"]!),
            (string)step["stage"]!,
            (int)step["priority"]!,
            Name(step));
    }

    private object?[] Tick(World world)
    {
        _systemsRun.Clear();
        try
        {
            world.Tick(0.25);
        }
        catch (PlannedException)
        {
            _systemsRun.Add("failed");
        }

        return [.. _systemsRun];
    }

    private Dictionary<string, object?> Members(WorldEvent happened) => new()
    {
        ["kind"] = SnakeCase(happened.Kind),
        ["origin"] = SnakeCase(happened.Origin),
        ["entity"] = Label(happened.Entity),
        ["component"] = Label(happened.Component),
        ["key"] = happened.Key,
        ["name"] = happened.Name,
        ["text"] = happened.Text,
    };

    private static Dictionary<string, object?> Members(GlobalPose pose) => new()
    {
        ["position"] = new object[] { pose.Position.X, pose.Position.Y, pose.Position.Z },
        ["rotation"] = new object[] { pose.Rotation.X, pose.Rotation.Y, pose.Rotation.Z, pose.Rotation.W },
        ["scale"] = new object[] { pose.Scale.X, pose.Scale.Y, pose.Scale.Z },
    };

    /// <summary>What a system throws when its scenario says so.</summary>
    private sealed class PlannedException : Exception;
}
