using System.Text.Json.Nodes;
using System.Text.RegularExpressions;

namespace Syntity.Tests;

public class PackageTests(Server server) : PlayTest(server)
{
    [Fact]
    public void EverythingThatUnityImportsHasAGuidOfItsOwn()
    {
        string[] paths = [.. Directory.GetFileSystemEntries(Package, "*", SearchOption.AllDirectories).Where(path => !path.EndsWith(".meta"))];
        string[] imported = [.. paths.Where(path => !Regex.IsMatch(Path.GetRelativePath(Package, path), "^[^/]+~(/[^/]+)?$"))];
        Assert.Equal(imported.Length, imported.Select(GuidOf).Distinct().Count());
        Assert.Equal(imported.Length, Directory.GetFiles(Package, "*.meta", SearchOption.AllDirectories).Length);
        Assert.DoesNotContain(paths, path => path.EndsWith(".csproj"));
        Assert.Contains($"{Package}/Runtime/Core/Interop/Native.cs", paths);
        Assert.Contains("Standalone: Linux64", File.ReadAllText($"{Package}/Runtime/Plugins/Linux/libsyntity_csharp.so.meta"));
    }

    // Users' scenes and assets hold these.
    [Theory]
    [InlineData("SyntitySpace", "9d537a9e739fa6f0a2c0a29542b92cca")]
    [InlineData("SyntityEntity", "644ca9df80f2a5d6cf86352861ceb501")]
    [InlineData("SchemaSet", "38c272bfc2af5d92403dd85f796cc096")]
    public void AScriptKeepsItsGuid(string name, string guid) => Assert.Equal(guid, GuidOf($"{Package}/Runtime/Unity/{name}.cs"));

    [Fact]
    public void TheManifestAndTheAssemblyDefinitionsFitWhatWasCompiled()
    {
        JsonNode manifest = JsonNode.Parse(File.ReadAllText($"{Package}/package.json"))!;
        Assert.Equal(Engine.Version, (string?)manifest["version"]);
        Assert.True(File.Exists($"{Package}/{manifest["samples"]![0]!["path"]}/Room.cs"));

        string[] definitions = Directory.GetFiles(Package, "*.asmdef", SearchOption.AllDirectories);
        Assert.Equal(4, definitions.Length);
        foreach (JsonNode definition in definitions.Select(file => JsonNode.Parse(File.ReadAllText(file))!))
        {
            IEnumerable<string?> used = System.Reflection.Assembly.Load((string)definition["name"]!).GetReferencedAssemblies()
                .Select(reference => reference.Name).Where(name => name!.StartsWith("Syntity"));
            Assert.Subset((definition["references"]?.AsArray() ?? []).Select(name => (string?)name).ToHashSet(), used.ToHashSet());
        }
    }

    // The double has both namespaces in one assembly, so the compiler cannot tell.
    [Fact]
    public void WhatPlayersCompileDoesNotUseTheEditor() => Assert.All(
        Directory.GetFiles(Package, "*.cs", SearchOption.AllDirectories).Where(file => !file.StartsWith($"{Package}/Editor/")),
        file => Assert.DoesNotContain("UnityEditor", File.ReadAllText(file)));

    [Fact]
    public void NoPublicNameClashesWithTheDoublesOrTheSystems()
    {
        string[] common = ["UnityEngine", "UnityEditor", "System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Threading.Tasks"];
        IEnumerable<string> taken = new[] { typeof(GameObject), typeof(object), typeof(Uri), typeof(Enumerable), typeof(Stack<>) }
            .SelectMany(type => type.Assembly.GetExportedTypes()).Where(type => !type.IsNested && common.Contains(type.Namespace))
            .Select(type => type.Name);
        Assert.Contains("Component", taken);
        Assert.Empty(new[] { typeof(World), typeof(SyntitySpace) }
            .SelectMany(type => type.Assembly.GetExportedTypes()).Select(type => type.Name).Intersect(taken));
    }

    private static string GuidOf(string path) =>
        Assert.Single(Regex.Matches(File.ReadAllText(path + ".meta"), "^guid: ([0-9a-f]{32})$", RegexOptions.Multiline)).Groups[1].Value;
}
