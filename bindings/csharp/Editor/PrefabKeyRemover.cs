using UnityEditor;
using UnityEngine;

namespace Syntity.EditorTools
{
    /// <summary>Keeps the key of an object that was made into a prefab, or applied to one, from reaching the other instances.</summary>
    internal sealed class PrefabKeyRemover : AssetPostprocessor
    {
        [System.Diagnostics.CodeAnalysis.SuppressMessage("Performance", "CA1822", Justification = "Unity calls it on an instance.")]
        private void OnPostprocessPrefab(GameObject root)
        {
            foreach (SyntityEntity member in root.GetComponentsInChildren<SyntityEntity>(true))
            {
                (member.PlacedKey, member.PlacedIn) = ("", "");
            }
        }
    }
}
