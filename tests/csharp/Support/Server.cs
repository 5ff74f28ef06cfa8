using System.Diagnostics;
using System.Text.RegularExpressions;

namespace Syntity.Tests;

/// <summary>The real server, on a free loopback port, with a data folder of its own.</summary>
public sealed class Server : IDisposable
{
    private readonly DirectoryInfo _data = Directory.CreateTempSubdirectory("syntity-csharp-");
    private readonly string? _secret;
    private readonly string[] _flags;
    private Process _process;
    private string _address = "127.0.0.1:0";

    public Server() : this(secret: null)
    {
    }

    private Server(string? secret, params string[] flags)
    {
        _flags = flags;
        _secret = secret;
        _process = Start();
    }

    public string Address => $"ws://{_address}";

    public static Server WithSecret() => new(Guid.NewGuid().ToString("N") + Guid.NewGuid().ToString("N"));

    public static Server WithFlags(params string[] flags) => new(null, flags);

    public static Server WithTls(string certificate, string key) => new(null, "--tls-cert", certificate, "--tls-key", key);

    public string NewSpace() => $"{Address}/space-{Guid.NewGuid():N}";

    public string Token(string url, string user, string role, params string[] groups)
    {
        using Process process = Run(
            ["token", "--user", user, "--space", new Uri(url).Segments[^1], "--role", role, .. groups.Select(name => $"--group={name}")]);
        return process.StandardOutput.ReadToEnd().Trim();
    }

    public void Kill()
    {
        _process.Kill();
        _process.WaitForExit();
    }

    /// <summary>Starts a killed server again, at the same address.</summary>
    public void Restart()
    {
        _process.Dispose();
        _process = Start();
    }

    public void RestartEmpty()
    {
        _data.Delete(recursive: true);
        _data.Create();
        Restart();
    }

    public void Dispose()
    {
        Kill();
        _process.Dispose();
        _data.Delete(recursive: true);
    }

    private Process Start()
    {
        Process process = Run(["serve", "--listen", _address, "--data", _data.FullName, "--schemas", Paths.Effects, .. _flags]);
        while (process.StandardOutput.ReadLine() is string line)
        {
            if (Regex.Match(line, @"wss?://(127\.0\.0\.1:\d+)") is { Success: true } ready)
            {
                _address = ready.Groups[1].Value;
                return process;
            }
        }

        throw new InvalidOperationException("The server ended without printing its address.");
    }

    private Process Run(params string[] arguments)
    {
        var program = new ProcessStartInfo(Paths.Built("bin/syntity"), arguments) { RedirectStandardOutput = true };
        program.Environment.Remove("SYNTITY_SECRET");
        if (_secret != null)
        {
            program.Environment["SYNTITY_SECRET"] = _secret;
        }

        return Process.Start(program)!;
    }
}
