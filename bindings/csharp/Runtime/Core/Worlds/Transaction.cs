namespace Syntity
{
    /// <summary>
    /// A group of edits, which are undone on disposal unless it was committed. Edits show at once,
    /// and their events wait for the commit. Transactions nest.
    /// </summary>
    /// <remarks>It keeps other threads out of the world, so the compiler lets it cross no <c>await</c>.</remarks>
    public readonly ref struct Transaction
    {
        private readonly TransactionStack? _stack;
        private readonly long _serial;

        internal Transaction(TransactionStack stack, long serial)
        {
            _stack = stack;
            _serial = serial;
        }

        /// <summary>Keeps the edits. If one was refused, even if that was caught, it undoes them all and throws.</summary>
        public void Commit() => (_stack ?? throw SyntityException.DefaultHandle("transaction")).Commit(_serial);

        /// <summary>Undoes the edits, unless the transaction has ended already.</summary>
        public void Dispose() => _stack?.Abort(_serial);
    }
}
