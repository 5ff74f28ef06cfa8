using System;
using Syntity.Interop;

namespace Syntity
{
    public readonly partial struct Entity
    {
        /// <summary>The user that the nearest Access names, or for a session entity its creator's, or null.</summary>
        public string? Owner
        {
            get
            {
                using Call call = Enter();
                call.Check(Native.syn_entity_get_owner(call.World, Handle, out Slice user));
                return user.Bytes.IsEmpty ? null : user.Decode();
            }
        }

        /// <summary>
        /// Whether this peer's role, the access rules and the holders allow a deed. <see cref="Deed.Read"/> and
        /// <see cref="Deed.Write"/> take a type. The server knows more, and may still refuse. It does not allocate.
        /// </summary>
        public bool Can(Deed deed, TypeRef? type = null)
        {
            using Call call = Enter();
            return Refusal(call, deed, type).Bytes.IsEmpty;
        }

        /// <summary>The reason why <see cref="Can"/> is false, or null.</summary>
        public string? WhyNot(Deed deed, TypeRef? type = null)
        {
            using Call call = Enter();
            Slice reason = Refusal(call, deed, type);
            return reason.Bytes.IsEmpty ? null : reason.Decode();
        }

        private Slice Refusal(Call call, Deed deed, TypeRef? type)
        {
            if (type.HasValue != (deed == Deed.Read || deed == Deed.Write))
            {
                throw new ArgumentException($"{deed} takes {(type.HasValue ? "no" : "a")} component type.", nameof(type));
            }

            call.Check(Native.syn_entity_get_refusal(call.World, Handle, deed, type?.Resolve(call) ?? 0, out Slice reason));
            return reason;
        }
    }
}
