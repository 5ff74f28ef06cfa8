using System;
using System.Threading;
using System.Threading.Tasks;
using Syntity.Interop;

namespace Syntity
{
    public readonly partial struct Entity
    {
        /// <summary>The id of the peer that made the entity, which may have left, or 0.</summary>
        public uint Creator
        {
            get
            {
                using Call call = Enter();
                call.Check(Native.syn_entity_get_creator(call.World, Handle, out uint peer));
                return peer;
            }
        }

        /// <summary>The id of the peer that runs the entity's Owner scripts, <see cref="Peer.ServerId"/> for the server, or 0.</summary>
        public uint Runner
        {
            get
            {
                using Call call = Enter();
                call.Check(Native.syn_entity_get_runner(call.World, Handle, out uint peer));
                return peer;
            }
        }

        /// <summary>The id of the peer that holds authority over a type here, as the server last said, or 0.</summary>
        public uint GetHolder(TypeRef type)
        {
            using Call call = Enter();
            call.Check(Native.syn_authority_get_holder(call.World, Handle, type.Resolve(call), out uint peer));
            return peer;
        }

        /// <summary>Whether this peer is the holder. Offline, and for what is not shared, it always is.</summary>
        public bool HasAuthority(TypeRef type)
        {
            using Call call = Enter();
            call.Check(Native.syn_authority_is_own(call.World, Handle, type.Resolve(call), out Flag own));
            return own;
        }

        /// <summary>
        /// Asks for the sole right to add, change and remove a type on this entity, and waits for the
        /// answer. It throws with <see cref="Status.Authority"/> if another peer holds it.
        /// </summary>
        public void Claim(TypeRef type, TimeSpan? timeout = null) =>
            World.Requests.Wait(ClaimRequest(type), timeout);

        /// <inheritdoc cref="Claim"/>
        public Task ClaimAsync(TypeRef type, CancellationToken cancellationToken = default) =>
            World.Requests.WaitAsync(ClaimRequest(type), cancellationToken);

        /// <summary>Gives up authority over a type, so that any writer may write it.</summary>
        public void Release(TypeRef type, TimeSpan? timeout = null) =>
            World.Requests.Wait(ReleaseRequest(type), timeout);

        /// <inheritdoc cref="Release"/>
        public Task ReleaseAsync(TypeRef type, CancellationToken cancellationToken = default) =>
            World.Requests.WaitAsync(ReleaseRequest(type), cancellationToken);

        /// <summary>Hands authority to another peer, after this world's earlier edits.</summary>
        public void Transfer(TypeRef type, uint peer, TimeSpan? timeout = null) =>
            World.Requests.Wait(TransferRequest(type, peer), timeout);

        /// <inheritdoc cref="Transfer"/>
        public Task TransferAsync(TypeRef type, uint peer, CancellationToken cancellationToken = default) =>
            World.Requests.WaitAsync(TransferRequest(type, peer), cancellationToken);

        /// <summary>For an admin: gives authority to a peer, or to none for 0, whoever holds it.</summary>
        public void Assign(TypeRef type, uint peer, TimeSpan? timeout = null) =>
            World.Requests.Wait(AssignRequest(type, peer), timeout);

        /// <inheritdoc cref="Assign"/>
        public Task AssignAsync(TypeRef type, uint peer, CancellationToken cancellationToken = default) =>
            World.Requests.WaitAsync(AssignRequest(type, peer), cancellationToken);

        private Requests.Sender ClaimRequest(TypeRef type)
        {
            ulong entity = Handle;
            return (Call call, out ulong ticket) =>
                Native.syn_authority_claim(call.World, entity, type.Resolve(call), out ticket);
        }

        private Requests.Sender ReleaseRequest(TypeRef type)
        {
            ulong entity = Handle;
            return (Call call, out ulong ticket) =>
                Native.syn_authority_release(call.World, entity, type.Resolve(call), out ticket);
        }

        private Requests.Sender TransferRequest(TypeRef type, uint peer)
        {
            ulong entity = Handle;
            return (Call call, out ulong ticket) =>
                Native.syn_authority_transfer(call.World, entity, type.Resolve(call), peer, out ticket);
        }

        private Requests.Sender AssignRequest(TypeRef type, uint peer)
        {
            ulong entity = Handle;
            return (Call call, out ulong ticket) =>
                Native.syn_authority_assign(call.World, entity, type.Resolve(call), peer, out ticket);
        }
    }
}
