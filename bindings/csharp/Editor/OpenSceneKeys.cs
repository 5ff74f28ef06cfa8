using System.Collections.Generic;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine.SceneManagement;

namespace Syntity.EditorTools
{
    /// <summary>Stores a key in each placed object of the scenes that are being edited.</summary>
    [InitializeOnLoad]
    internal static class OpenSceneKeys
    {
        // As of the last update: each open scene's GUID, and each object's key.
        private static Dictionary<Scene, string> _scenes = new Dictionary<Scene, string>();
        private static Dictionary<SyntityEntity, string> _keys = new Dictionary<SyntityEntity, string>();

        static OpenSceneKeys()
        {
            EditorApplication.delayCall += Update;
            EditorApplication.hierarchyChanged += Update;
            EditorApplication.playModeStateChanged += _ => Update();
            EditorSceneManager.sceneSaving += (_, _) => Update();
            EditorSceneManager.sceneOpened += (scene, _) =>
            {
                _scenes.Remove(scene);
                Update();
            };
        }

        private static void Update()
        {
            if (EditorApplication.isPlaying)
            {
                return;
            }

            var scenes = new Dictionary<Scene, string>();
            var keys = new Dictionary<SyntityEntity, string>();
            for (int index = 0; index < SceneManager.sceneCount; index++)
            {
                Scene scene = SceneManager.GetSceneAt(index);
                if (!scene.isLoaded)
                {
                    continue;
                }

                // Save As changes the GUID, and the new file counts as just loaded. An untitled scene has no file.
                var choice = new SceneKeys(scene);
                string guid = scenes[scene] = choice.SceneGuid;
                bool isEdited = guid.Length == 0 || (_scenes.TryGetValue(scene, out string last) && last == guid);
                foreach ((SyntityEntity placed, string key) in isEdited ? choice.AsEdited(_keys) : choice.AsLoaded())
                {
                    keys.Add(placed, key);
                    Store(placed, key, guid);
                }
            }

            (_scenes, _keys) = (scenes, keys);
        }

        // With no undo step, which would only give a duplicate its original's key again.
        private static void Store(SyntityEntity placed, string key, string sceneGuid)
        {
            if (placed.PlacedKey != key || placed.PlacedIn != sceneGuid)
            {
                (placed.PlacedKey, placed.PlacedIn) = (key, sceneGuid);
                EditorUtility.SetDirty(placed);
                PrefabUtility.RecordPrefabInstancePropertyModifications(placed);
            }
        }
    }
}
