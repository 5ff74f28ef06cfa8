using System.Collections.Generic;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>
    /// A world's open transactions. The library knows only the innermost, so each has a serial here,
    /// and a copied or twice disposed <see cref="Transaction"/> cannot end another. Each holds the gate.
    /// </summary>
    internal sealed class TransactionStack
    {
        private readonly WorldGate _gate;
        private readonly Stack<long> _open = new Stack<long>();
        private long _lastSerial;

        public TransactionStack(WorldGate gate) => _gate = gate;

        public bool IsEmpty => _open.Count == 0;

        public long Begin()
        {
            Call call = _gate.Enter();
            Status status = Native.syn_transaction_begin(call.World);
            if (status != Status.Ok)
            {
                using (call)
                {
                    throw call.Failure(status);
                }
            }

            _open.Push(++_lastSerial);
            return _lastSerial;
        }

        public void Commit(long serial)
        {
            using Call call = _gate.Enter();
            if (IsEmpty || _open.Peek() != serial)
            {
                throw new SyntityException(
                    Status.State,
                    _open.Contains(serial) ? "a transaction inside this one is still open" : "this transaction has ended already");
            }

            Pop();
            call.Check(Native.syn_transaction_commit(call.World));
        }

        /// <summary>Undoes the transaction and those inside it, if it is open.</summary>
        public void Abort(long serial)
        {
            if (!_gate.TryReenter(out Call call))
            {
                return;
            }

            using (call)
            {
                while (_open.Contains(serial))
                {
                    AbortInnermost(call);
                }
            }
        }

        public void AbortAll(Call call)
        {
            while (!IsEmpty)
            {
                AbortInnermost(call);
            }
        }

        private void AbortInnermost(Call call)
        {
            Native.syn_transaction_abort(call.World);
            Pop();
        }

        private void Pop()
        {
            _open.Pop();
            _gate.Exit();
        }
    }
}
