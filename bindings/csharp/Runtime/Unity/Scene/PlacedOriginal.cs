using UnityEngine;

namespace Syntity
{
    /// <summary>Tells an object of a built scene from the copies that scripts make of it.</summary>
    /// <remarks>Instantiate copies a reference to this, but not this, so it goes on naming the original.</remarks>
    internal sealed class PlacedOriginal : ScriptableObject
    {
        [SerializeField]
        private SyntityEntity? _behaviour;

        public SyntityEntity? Behaviour { get => _behaviour; set => _behaviour = value; }
    }
}
