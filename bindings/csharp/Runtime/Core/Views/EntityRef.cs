using System;

namespace Syntity
{
    /// <summary>
    /// Names an entity of a space, which this world need not hold. Where one is wanted, pass an <see cref="Entity"/>,
    /// an <see cref="EntityUid"/>, an id as text, or the key that <see cref="World.EnsureEntity"/> takes.
    /// </summary>
    public readonly struct EntityRef
    {
        private readonly string? _text;

        private EntityRef(string text) => _text = text;

        public static implicit operator EntityRef(string idOrKey) =>
            new EntityRef(idOrKey ?? throw new ArgumentNullException(nameof(idOrKey)));

        public static implicit operator EntityRef(EntityUid id) => new EntityRef(id.ToString());

        public static implicit operator EntityRef(Entity entity) => entity.Id;

        public override string ToString() => _text ?? "";
    }
}
