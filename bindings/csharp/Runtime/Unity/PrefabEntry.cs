using System;
using UnityEngine;

namespace Syntity
{
    /// <summary>A line of a space's prefab registry, which says what to spawn for which entities.</summary>
    [Serializable]
    public sealed class PrefabEntry
    {
        [SerializeField, Tooltip("Entities whose PrefabReference has this name get the prefab.")]
        private string _name = "";

        [SerializeField, Tooltip("So do entities with a component of this type or interface. It may be empty.")]
        private string _componentType = "";

        [SerializeField]
        private GameObject? _prefab;

        /// <summary>Entities whose <c>PrefabReference</c> has this name get the prefab.</summary>
        public string Name { get => _name; set => _name = value; }

        /// <summary>So do entities with a component of this type or interface, unless a name or an earlier line fits.</summary>
        public string ComponentType { get => _componentType; set => _componentType = value; }

        /// <summary>It needs no <see cref="SyntityEntity"/>, since each copy is given one.</summary>
        public GameObject? Prefab { get => _prefab; set => _prefab = value; }
    }
}
