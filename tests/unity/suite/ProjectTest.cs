using System.Reflection;
using System.Runtime.CompilerServices;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.SceneManagement;
using UnityEngine.SceneManagement;

namespace Syntity.Tests;

/// <summary>A project in the double's editor, whose scenes are edited, saved and built. A scene's path is its GUID.</summary>
public abstract class ProjectTest : PlayTest
{
    private static readonly Type[] EditorTypes = Assembly.Load("Syntity.Unity.Editor").GetTypes();

    protected ProjectTest(Server server) : base(server)
    {
        foreach (Type type in EditorTypes.Where(type => type.IsDefined(typeof(InitializeOnLoadAttribute))))
        {
            RuntimeHelpers.RunClassConstructor(type.TypeHandle);
        }

        Quit();
    }

    private protected Dictionary<string, SavedObject[]> Files { get; } = [];

    protected static Scene NewScene()
    {
        SceneManager.Open.Add(new Scene(new OpenScene()));
        EditorApplication.RaiseHierarchyChanged();
        return SceneManager.Open[^1];
    }

    /// <summary>As Add Component does in the editor.</summary>
    protected static GameObject NewObject(string name)
    {
        var made = new GameObject(name);
        made.AddComponent<SyntityEntity>().Send("Reset");
        return made;
    }

    /// <summary>As 0.1.0 saved it, with none of the later fields.</summary>
    protected static GameObject OldObject(string name, GameObject? parent = null) => Add<SyntityEntity>(name, parent).gameObject;

    protected static GameObject Place(Scene scene, GameObject root)
    {
        SceneManager.Open.ForEach(open => open.State.Roots.Remove(root));
        scene.State.Roots.Add(root);
        EditorApplication.RaiseHierarchyChanged();
        return root;
    }

    private protected static SavedObject ImportPrefab(GameObject source)
    {
        GameObject imported = new SavedObject(source).Load();
        foreach (Type type in EditorTypes.Where(type => type.IsSubclassOf(typeof(AssetPostprocessor))))
        {
            type.GetMethod("OnPostprocessPrefab", BindingFlags.NonPublic | BindingFlags.Instance)?.Invoke(Activator.CreateInstance(type), [imported]);
        }

        return new SavedObject(imported);
    }

    protected static void Quit()
    {
        Player.Stop();
        SceneManager.Open.Clear();
        EditorApplication.isPlaying = false;
        EditorApplication.RaisePlayModeStateChanged(PlayModeStateChange.EnteredEditMode);
    }

    /// <summary>Writes a scene's file without the editor's knowledge.</summary>
    protected void Write(string path, params GameObject[] roots) => Files[path] = [.. roots.Select(root => new SavedObject(root))];

    protected Scene Open(string path)
    {
        Scene scene = Load(path);
        EditorSceneManager.RaiseOpened(scene);
        return scene;
    }

    protected void Save(Scene scene, string path)
    {
        EditorSceneManager.RaiseSaving(scene, path);
        Write(path, scene.GetRootGameObjects());
        scene.State.Path = path;
        EditorApplication.RaiseHierarchyChanged();
    }

    /// <summary>Builds the saved scenes and starts the player, which has not joined yet.</summary>
    protected void Run(params string[] paths)
    {
        Quit();
        EditorApplication.isPlaying = true;
        foreach (Scene scene in paths.Select(Load))
        {
            foreach (Type type in EditorTypes.Where(typeof(IProcessSceneWithReport).IsAssignableFrom))
            {
                ((IProcessSceneWithReport)Activator.CreateInstance(type)!).OnProcessScene(scene, null);
            }
        }
    }

    /// <summary>The entity of each object in a build of the saved scenes, in the order of the hierarchy.</summary>
    protected EntityUid[] Ids(params string[] paths)
    {
        Run(paths);
        Settle(Join());
        EntityUid[] ids =
        [
            .. SceneManager.Open.SelectMany(scene => scene.GetRootGameObjects())
                .SelectMany(root => root.GetComponentsInChildren<SyntityEntity>(true)).Select(placed => placed.Entity.Id),
        ];
        Quit();
        return ids;
    }

    private Scene Load(string path)
    {
        var scene = new Scene(new OpenScene { Path = path });
        scene.State.Roots.AddRange(Files[path].Select(root => root.Load()));
        SceneManager.Open.Add(scene);
        return scene;
    }
}
