using System.IO;
using UnityEditor;
using UnityEngine;

namespace Syntity.EditorTools
{
    /// <summary>Finds the <c>syntity</c> program: in the package if it has one for this system, or else on PATH.</summary>
    internal static class SyntityProgram
    {
        // Unpacking may lose a file's permission to run, and a package must not be changed. The loader needs neither.
        private const string LinuxLoader = "/lib64/ld-linux-x86-64.so.2";

        /// <summary>The words of a command that starts it.</summary>
        public static string[] Command => Application.platform switch
        {
            RuntimePlatform.WindowsEditor when IsPackaged("Windows/syntity.exe", out string path) => new[] { path },
            RuntimePlatform.LinuxEditor when IsPackaged("Linux/bin/syntity", out string path) => new[] { LinuxLoader, path },
            RuntimePlatform.OSXEditor when IsPackaged("macOS/syntity", out string path) => new[] { path },
            _ => new[] { "syntity" },
        };

        private static bool IsPackaged(string name, out string path)
        {
            path = Path.GetFullPath(Path.Combine(FileUtil.GetPhysicalPath("Packages/com.syntity.sdk"), "Tools~", name));
            return File.Exists(path);
        }
    }
}
