using Syntity.Interop;

namespace Syntity
{
    /// <summary>A part of a step that an undo or a redo has left as it is.</summary>
    public sealed class Skip
    {
        internal Skip(syn_skip skip)
        {
            EntityId = skip.entity_id;
            TypeId = skip.type_id == 0 ? (ulong?)null : skip.type_id;
            Key = skip.key == Native.SYN_ANY_KEY ? (int?)null : (int)skip.key;
            Status = skip.status;
            Reason = skip.reason.Decode();
        }

        public EntityUid EntityId { get; }

        /// <summary>Null unless it is about a component.</summary>
        public ulong? TypeId { get; }

        /// <summary>Null unless it is about a property.</summary>
        public int? Key { get; }

        /// <summary><see cref="Status.Conflict"/> if it has changed since, else why it was refused.</summary>
        public Status Status { get; }

        public string Reason { get; }

        public override string ToString() => Reason;
    }
}
