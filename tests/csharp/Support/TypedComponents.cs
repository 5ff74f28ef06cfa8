namespace Syntity.Tests;

public readonly struct DistortionAudioEffect : ITypedComponent<DistortionAudioEffect>
{
    private DistortionAudioEffect(EntityComponent component) => Component = component;

    public EntityComponent Component { get; }

    public float Gain
    {
        get => Component.GetFloat(0);
        set => Component.SetFloat(0, value);
    }

    TypeRef ITypedComponent<DistortionAudioEffect>.Type => 808;

    DistortionAudioEffect ITypedComponent<DistortionAudioEffect>.Wrap(EntityComponent component) => new(component);
}

/// <summary>An interface, whose implementers share names but not keys.</summary>
public readonly struct Emitter : ITypedComponent<Emitter>
{
    private Emitter(EntityComponent component) => Component = component;

    public EntityComponent Component { get; }

    public float Intensity
    {
        get => Component.GetFloat("intensity");
        set => Component.SetFloat("intensity", value);
    }

    TypeRef ITypedComponent<Emitter>.Type => "Emitter";

    Emitter ITypedComponent<Emitter>.Wrap(EntityComponent component) => new(component);
}
