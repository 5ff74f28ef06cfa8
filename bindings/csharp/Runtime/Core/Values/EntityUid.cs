using System;

namespace Syntity
{
    /// <summary>The 128-bit id of an entity, the same in every world and scene. The default value is none.</summary>
    public readonly struct EntityUid : IEquatable<EntityUid>
    {
        public EntityUid(ulong high, ulong low)
        {
            High = high;
            Low = low;
        }

        public ulong High { get; }

        public ulong Low { get; }

        public static bool operator ==(EntityUid left, EntityUid right) => left.Equals(right);

        public static bool operator !=(EntityUid left, EntityUid right) => !left.Equals(right);

        public bool Equals(EntityUid other) => High == other.High && Low == other.Low;

        public override bool Equals(object? obj) => obj is EntityUid other && Equals(other);

        public override int GetHashCode() => HashCode.Combine(High, Low);

        /// <summary>The 32 hexadecimal digits that scenes and <c>entity</c> properties hold. See <see cref="World.ParseId"/>.</summary>
        public override string ToString() => $"{High:x16}{Low:x16}";
    }
}
