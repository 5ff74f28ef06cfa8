using System.Collections.Generic;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>What came of an undo or a redo.</summary>
    public sealed class UndoResult
    {
        private readonly List<Skip> _skipped = new List<Skip>();
        private readonly bool _isRedo;
        private ulong _ticket;

        internal UndoResult(bool isRedo) => _isRedo = isRedo;

        /// <summary>False if there was no step.</summary>
        public bool Changed => _ticket != 0;

        /// <summary>The parts that were left as they are.</summary>
        public IReadOnlyList<Skip> Skipped => _skipped;

        internal Status Send(Call call, out ulong ticket)
        {
            Status status = _isRedo ? Native.syn_history_redo(call.World, out ticket) : Native.syn_history_undo(call.World, out ticket);
            _ticket = ticket;
            return status;
        }

        internal void Read(Call call)
        {
            var skip = new syn_skip { size = Size.Of<syn_skip>() };
            while (call.Check(Native.syn_history_next_skip(call.World, _ticket, ref skip)))
            {
                _skipped.Add(new Skip(skip));
            }
        }
    }
}
