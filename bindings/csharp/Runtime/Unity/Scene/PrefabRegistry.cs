using System.Collections.Generic;
using UnityEngine;

namespace Syntity
{
    /// <summary>Chooses the prefab of an entity.</summary>
    internal sealed class PrefabRegistry
    {
        public const ulong ReferenceType = 60007;

        private const int NameKey = 0;

        private readonly Dictionary<string, GameObject> _byName = new Dictionary<string, GameObject>();
        private readonly List<(TypeRef Type, GameObject Prefab)> _byType = new List<(TypeRef, GameObject)>();
        private readonly HashSet<string> _missed = new HashSet<string>();
        private readonly Object _context;
        private readonly bool _hasReferences;

        public PrefabRegistry(IEnumerable<PrefabEntry> entries, Engine engine, Object context)
        {
            _context = context;
            _hasReferences = engine.FindType(ReferenceType) != null;
            foreach (PrefabEntry entry in entries)
            {
                if (entry.Prefab == null)
                {
                    Warn($"The line \"{entry.Name}\" of Prefabs has no prefab.");
                    continue;
                }

                if (entry.Name.Length > 0 && !_byName.TryAdd(entry.Name, entry.Prefab))
                {
                    Warn($"Prefabs has the name \"{entry.Name}\" twice. The first counts.");
                }

                if (engine.FindType(entry.ComponentType) is ComponentType type)
                {
                    _byType.Add((type, entry.Prefab));
                }
                else if (entry.ComponentType.Length > 0)
                {
                    Warn($"Prefabs names the component type \"{entry.ComponentType}\", which no schema declares.");
                }
            }
        }

        /// <summary>Tells every peer which prefab to spawn for the entity.</summary>
        public static void Assign(Entity entity, string name) => entity.EnsureComponent("PrefabReference").SetString(NameKey, name);

        public GameObject? Named(string name) => _byName.TryGetValue(name, out GameObject prefab) ? prefab : null;

        public GameObject? Choose(Entity entity)
        {
            string name = _hasReferences ? entity.GetComponent(ReferenceType)?.GetString(NameKey) ?? "" : "";
            if (_byName.TryGetValue(name, out GameObject named))
            {
                return named;
            }

            foreach ((TypeRef type, GameObject prefab) in _byType)
            {
                if (entity.TryGetComponent(type, out _))
                {
                    return prefab;
                }
            }

            if (name.Length > 0 && _missed.Add(name))
            {
                Warn($"{entity} asks for the prefab \"{name}\", which is not in the space's Prefabs.");
            }

            return null;
        }

        private void Warn(string text) => UnityConsole.Write(LogLevel.Warning, text, _context);
    }
}
