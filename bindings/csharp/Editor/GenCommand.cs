using System.Collections.Generic;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text;

namespace Syntity.EditorTools
{
    /// <summary>Runs <c>syntity gen</c>, which leaves the file alone if it is current or a schema is invalid.</summary>
    internal static class GenCommand
    {
        /// <summary>The name of the file that it writes, without its extension.</summary>
        public static string NameOf(string codeNamespace) => codeNamespace.Substring(codeNamespace.LastIndexOf('.') + 1);

        /// <summary>Says whether it succeeded, and gives its errors and warnings.</summary>
        public static bool Run(string[] program, string folder, string codeNamespace, IEnumerable<string> files, out string findings)
        {
            string[] arguments = { "gen", "--lang", "csharp", "--out", folder, "--name", NameOf(codeNamespace), "--namespace", codeNamespace };
            var start = new ProcessStartInfo(program[0])
            {
                // Mono has ArgumentList, but some versions ignore it.
                Arguments = string.Join(" ", program.Skip(1).Concat(arguments).Concat(files).Select(Quoted)),
                UseShellExecute = false,
                CreateNoWindow = true,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
                StandardErrorEncoding = Encoding.UTF8,
            };

            try
            {
                using Process process = Process.Start(start);
                process.BeginOutputReadLine();
                findings = process.StandardError.ReadToEnd().TrimEnd();
                process.WaitForExit();
                return process.ExitCode == 0;
            }
            catch (Win32Exception error)
            {
                findings = $"cannot run {program.Last()}, which must be in the package or on PATH: {error.Message}";
                return false;
            }
        }

        // Runtimes differ over backslashes, and Windows takes slashes too.
        private static string Quoted(string argument) =>
            '"' + argument.Replace(Path.DirectorySeparatorChar, '/').Replace("\"", "\\\"") + '"';
    }
}
