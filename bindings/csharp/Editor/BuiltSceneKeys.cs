using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Syntity.EditorTools
{
    /// <summary>Gives a scene that is built or played the keys that opening it in the editor would.</summary>
    internal sealed class BuiltSceneKeys : IProcessSceneWithReport
    {
        // Before other steps, which may rename or flatten objects.
        public int callbackOrder => -1000;

        public void OnProcessScene(Scene scene, BuildReport report)
        {
            foreach ((SyntityEntity placed, string key) in new SceneKeys(scene).AsLoaded())
            {
                placed.PlacedKey = key;
                placed.Original = ScriptableObject.CreateInstance<PlacedOriginal>();
                placed.Original.Behaviour = placed;
            }
        }
    }
}
