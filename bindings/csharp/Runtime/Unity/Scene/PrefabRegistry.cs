using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Syntity
{
    /// <summary>Chooses the prefab of an entity, by the types that its world has now.</summary>
    internal sealed class PrefabRegistry
    {
        public const ulong ReferenceType = 60007;

        private const int NameKey = 0;

        private readonly Dictionary<string, GameObject> _byName = new Dictionary<string, GameObject>();
        private readonly List<(string Name, GameObject Prefab)> _byTypeName = new List<(string, GameObject)>();
        private readonly HashSet<string> _missed = new HashSet<string>();
        private readonly HashSet<(ulong TypeId, GameObject Prefab)> _retyped = new HashSet<(ulong, GameObject)>();
        private readonly World _world;
        private readonly Object _context;

        // What the names mean in these types. An interface has a line for each implementer.
        private IReadOnlyList<ComponentType>? _types;
        private List<(ulong TypeId, GameObject Prefab)> _byType = new List<(ulong, GameObject)>();
        private bool _hasReferences;

        public PrefabRegistry(IEnumerable<PrefabEntry> entries, World world, Object context)
        {
            _world = world;
            _context = context;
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

                if (entry.ComponentType.Length > 0)
                {
                    _byTypeName.Add((entry.ComponentType, entry.Prefab));
                }
            }

            FollowTypes();
            _retyped.Clear();
        }

        /// <summary>Tells every peer which prefab to spawn for the entity.</summary>
        public static void Assign(Entity entity, string name) =>
            entity.EnsureComponent("PrefabReference", reference => reference.SetString(NameKey, name));

        public GameObject? Named(string name) => _byName.TryGetValue(name, out GameObject prefab) ? prefab : null;

        public GameObject? Choose(Entity entity)
        {
            FollowTypes();
            string name = _hasReferences ? entity.GetComponent(ReferenceType)?.GetString(NameKey) ?? "" : "";
            if (_byName.TryGetValue(name, out GameObject named))
            {
                return named;
            }

            foreach ((ulong type, GameObject prefab) in _byType)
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

        /// <summary>For once the space has loaded, since it brings types of its own.</summary>
        public void WarnOfUnknownTypes()
        {
            foreach ((string name, _) in _byTypeName)
            {
                if (_world.FindType(name) == null)
                {
                    Warn($"Prefabs names the component type \"{name}\", which no schema declares.");
                }
            }
        }

        /// <summary>Adds the entities whose prefab a new name or interface of a type may have changed.</summary>
        public void AddRetyped(HashSet<EntityUid> entities)
        {
            FollowTypes();
            foreach ((ulong typeId, _) in _retyped)
            {
                if (_world.FindType(typeId) != null)
                {
                    foreach (Entity entity in _world.Query(new Query().Read(typeId)).Entities)
                    {
                        entities.Add(entity.Id);
                    }
                }
            }

            _retyped.Clear();
        }

        private void FollowTypes()
        {
            IReadOnlyList<ComponentType> types = _world.Types;
            if (types == _types)
            {
                return;
            }

            var byType = new List<(ulong, GameObject)>();
            foreach ((string name, GameObject prefab) in _byTypeName)
            {
                byType.AddRange(Matches(name, prefab, types));
            }

            _retyped.UnionWith(byType.Except(_byType).Concat(_byType.Except(byType)));
            (_types, _byType, _hasReferences) = (types, byType, _world.FindType(ReferenceType) != null);
        }

        private IEnumerable<(ulong, GameObject)> Matches(string name, GameObject prefab, IReadOnlyList<ComponentType> types)
        {
            ComponentType? named = _world.FindType(name);
            return types.Where(type => type == named || type.Interfaces.Contains(named)).Select(type => (type.TypeId, prefab));
        }

        private void Warn(string text) => UnityConsole.Write(LogLevel.Warning, text, _context);
    }
}
