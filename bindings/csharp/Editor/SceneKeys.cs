using System;
using System.Collections.Generic;
using System.Linq;
using System.Security.Cryptography;
using System.Text;
using UnityEditor;
using UnityEngine.SceneManagement;

namespace Syntity.EditorTools
{
    /// <summary>Chooses the keys of one scene's placed objects.</summary>
    internal sealed class SceneKeys
    {
        private readonly SyntityEntity[] _placed;

        public SceneKeys(Scene scene)
        {
            SceneGuid = AssetDatabase.AssetPathToGUID(scene.path);
            _placed = scene.GetRootGameObjects()
                .SelectMany(root => root.GetComponentsInChildren<SyntityEntity>(true))
                .Where(placed => placed.Lifetime == Lifetime.Persistent && placed.Key.Length == 0)
                .ToArray();
        }

        /// <summary>Empty until the scene is first saved.</summary>
        public string SceneGuid { get; }

        /// <summary>For a scene as its file has it.</summary>
        /// <remarks>Nothing here is random, so every editor and every build agree, whether or not anyone saves the result.</remarks>
        public Dictionary<SyntityEntity, string> AsLoaded() =>
            Distinct(_placed.OrderByDescending(IsAtHome), StoredOrDerived, Derive);

        /// <summary>For a scene that has been edited since its objects had the keys in <paramref name="before"/>.</summary>
        /// <remarks>An object that was there keeps its key, even if Reset, Revert or Paste Component Values has overwritten it.</remarks>
        public Dictionary<SyntityEntity, string> AsEdited(Dictionary<SyntityEntity, string> before) => Distinct(
            _placed.OrderByDescending(before.ContainsKey).ThenByDescending(IsAtHome),
            placed => before.TryGetValue(placed, out string key) ? key : IsAtHome(placed) ? placed.PlacedKey : RandomKey(),
            _ => RandomKey());

        private static string RandomKey() => Guid.NewGuid().ToString("N");

        /// <summary>The first to want a key gets it.</summary>
        private static Dictionary<SyntityEntity, string> Distinct(
            IEnumerable<SyntityEntity> objects, Func<SyntityEntity, string> wanted, Func<string, string> insteadOf)
        {
            var keys = new Dictionary<SyntityEntity, string>();
            var taken = new HashSet<string>();
            foreach (SyntityEntity placed in objects)
            {
                string key = wanted(placed);
                while (!taken.Add(key))
                {
                    key = insteadOf(key);
                }

                keys.Add(placed, key);
            }

            return keys;
        }

        private bool IsAtHome(SyntityEntity placed) => placed.PlacedKey.Length > 0 && placed.PlacedIn == SceneGuid;

        private string StoredOrDerived(SyntityEntity placed)
        {
            if (placed.PlacedKey.Length == 0)
            {
                // Spaces hold the entities of 0.1.0's objects under their paths.
                return placed.WasNeverKeyedByPath ? Derive(placed.Path) : placed.Path;
            }

            bool isInACopiedScene = placed.PlacedIn.Length > 0 && placed.PlacedIn != SceneGuid;
            return isInACopiedScene ? Derive(placed.PlacedKey) : placed.PlacedKey;
        }

        private string Derive(string text)
        {
            using SHA256 hash = SHA256.Create();
            byte[] digest = hash.ComputeHash(Encoding.UTF8.GetBytes($"{SceneGuid}/{text}"));
            return string.Concat(digest.Take(16).Select(part => $"{part:x2}"));
        }
    }
}
