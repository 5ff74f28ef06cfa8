namespace Syntity
{
    /// <summary>A line of a world's log.</summary>
    public readonly struct LogLine
    {
        private readonly string? _text;

        internal LogLine(LogLevel level, string text)
        {
            Level = level;
            _text = text;
        }

        public LogLevel Level { get; }

        public string Text => _text ?? "";

        public override string ToString() => $"{Level}: {Text}";
    }
}
