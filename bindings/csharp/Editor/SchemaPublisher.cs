using System.Linq;
using UnityEditor;

namespace Syntity.EditorTools
{
    /// <summary>In Play, publishes a schema set to the spaces that use it whenever the set or one of its documents is saved.</summary>
    internal sealed class SchemaPublisher : AssetPostprocessor
    {
        private static void OnPostprocessAllAssets(
            string[] importedAssets, string[] deletedAssets, string[] movedAssets, string[] movedFromAssetPaths, bool didDomainReload)
        {
            foreach (SyntitySpace space in SyntitySpace.Open)
            {
                if (space.Schemas != null && PathsOf(space.Schemas).Intersect(importedAssets).Any())
                {
                    space.PublishSchemas();
                }
            }
        }

        private static string[] PathsOf(SchemaSet set) =>
            set.ListDocuments().ConvertAll(AssetDatabase.GetAssetPath).Append(AssetDatabase.GetAssetPath(set)).ToArray();
    }
}
