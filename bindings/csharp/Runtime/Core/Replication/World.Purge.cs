using System;
using System.Threading;
using System.Threading.Tasks;
using Syntity.Interop;

namespace Syntity
{
    public sealed partial class World
    {
        /// <summary>
        /// Erases a type's components from the space, or with <paramref name="key"/> one property's values, so that it
        /// can be given a new meaning. It takes the admin role, and cannot be undone. The world need not know a typeId.
        /// </summary>
        public void Purge(TypeRef type, int? key = null, TimeSpan? timeout = null) => Requests.Wait(PurgeRequest(type, key), timeout);

        /// <inheritdoc cref="Purge"/>
        public Task PurgeAsync(TypeRef type, int? key = null, CancellationToken cancellationToken = default) =>
            Requests.WaitAsync(PurgeRequest(type, key), cancellationToken);

        private static Requests.Sender PurgeRequest(TypeRef type, int? key) => (Call call, out ulong ticket) => key is int given
            ? Native.syn_world_purge_key(call.World, type.Resolve(call), (uint)given, out ticket)
            : Native.syn_world_purge_type(call.World, type.Resolve(call), out ticket);
    }
}
